import { isAddress } from "#engine/mail/address.ts";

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
