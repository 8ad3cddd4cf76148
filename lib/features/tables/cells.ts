import { isAddress } from "#engine/mail/address.ts";
import { comparable, plainKey } from "#engine/steps/keys.ts";
import { shortHash } from "#platform/base/hash.ts";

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

/** What a public table's index holds for a cell: it as written and, where that differs, its plain form. */
export function indexKeys(column: string, cell: string): string[] {
  return [...new Set([comparable(cell), plainKey(cell)])].map((form) => shortHash(`${column} ${form}`));
}
