import { domainToUnicode } from "node:url";
import { comparableAddress, domainOf, isAddress } from "../mail/address.ts";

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

/** An address with its domain in punycode and with accents, since a table may hold either. */
export function spellingsOf(address: string): [string, string] {
  const ascii = comparableAddress(address);
  const domain = domainOf(ascii);
  return [ascii, domain.includes("xn--") ? ascii.slice(0, -domain.length) + domainToUnicode(domain) : ascii];
}

export { comparable } from "../steps/keys.ts";
