import { comparableAddress } from "#engine/mail/address.ts";
import type { Row } from "#engine/steps/ports.ts";
import { valueAt } from "#platform/base/json.ts";
import { addressesIn } from "./cells.ts";
import { tableError } from "./problems.ts";

/** Those of a server's rows that name this very address, however loosely the server searched. */
export function ownRows(
  rows: Row[],
  { address, addressField, host }: Record<"address" | "addressField" | "host", string>,
) {
  const ownerOf = (row: Row) => valueAt(row, addressField.split("."));
  if (rows.length > 0 && rows.every((row) => ownerOf(row) === undefined))
    throw tableError("answer-names-nobody", { host, field: addressField });
  return rows.filter((row) =>
    addressesIn(String(ownerOf(row)))
      .map(comparableAddress)
      .includes(comparableAddress(address)),
  );
}
