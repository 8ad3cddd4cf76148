import { fold } from "../base/text.ts";
import { isAddress } from "../mail/address.ts";

/** The addresses in a cell, which may also hold a name or a list. In lower case. */
export function addressesIn(cell: string): string[] {
  if (!cell.includes("@")) return [];
  return [
    ...new Set(
      cell
        .toLowerCase()
        .split(/[\s,;:<>()"]+/)
        .filter(isAddress),
    ),
  ];
}

/** The form in which a key and a cell are compared, so that "#ab 123" finds "AB123". */
export function comparable(text: string): string {
  return fold(text).replace(/\s/g, "").replace(/^#/, "");
}
