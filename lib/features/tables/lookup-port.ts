import type { Flow } from "#engine/flow/flow.ts";
import { comparableAddress } from "#engine/mail/address.ts";
import type { LookupPort, Row } from "#engine/steps/ports.ts";
import { valueAt } from "#engine/steps/variables.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { refusedWith } from "#platform/net/problems.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { addressesIn } from "./cells.ts";
import { type Asker, findRows, ownKeys } from "./find-rows.ts";
import { tableError } from "./problems.ts";

/** What a look-up finds is kept in the run. */
const MAX_ANSWER_BYTES = 256 * 1024;

/** The only way from a run to a table or a server, bound to the mailbox and to the address that replies go to. */
export function lookupPort(store: Store, address: string, run: { mailboxId: string; flow?: Flow }): LookupPort {
  const asker: Asker = { address, mailboxIds: [run.mailboxId] };
  return {
    table: (name, where) => findRows(store, asker, name, where),
    http: (request) => httpRows(store, asker, request),
    async ownKeys(variable) {
      const keys: string[] = [];
      for (const { source, table, column, key } of Object.values(run.flow?.steps ?? {}))
        if (key === variable && source !== "http") keys.push(...(await ownKeys(store, asker, `${table}`, `${column}`)));
      return keys;
    },
  };
}

async function httpRows(
  store: Store,
  { address, mailboxIds }: Asker,
  request: Parameters<LookupPort["http"]>[0],
): Promise<Row[]> {
  const { url, secret, resultField, addressField } = request;
  await requireSecretFor(store, secret, mailboxIds);
  const { host } = webAddress(url);
  const headers = { accept: "application/json" };
  const response = await guardedFetch(store, url, { secret, headers, maxBytes: MAX_ANSWER_BYTES });
  if (!response.ok) await response.body?.cancel();
  if (response.status === 404 || response.status === 204) return [];
  if (!response.ok) throw refusedWith(host, response.status);
  const answer = parseJson(await response.text(), host);
  const rows = [resultField ? valueAt(answer, resultField.split(".")) : answer].flat().filter(isRow);
  if (addressField === null) return rows;
  const ownerOf = (row: Row) => valueAt(row, addressField.split("."));
  if (rows.length > 0 && rows.every((row) => ownerOf(row) === undefined))
    throw tableError("answer-names-nobody", { host, field: addressField });
  return rows.filter((row) =>
    addressesIn(String(ownerOf(row)))
      .map(comparableAddress)
      .includes(comparableAddress(address)),
  );
}

function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 0;
}

function parseJson(text: string, host: string): unknown {
  try {
    // A tracking number too long for a double would come out with other digits.
    return JSON.parse(text, (_key, value, context?: { source?: string }) =>
      Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value,
    );
  } catch {
    throw tableError("answer-not-json", { host });
  }
}
