import { addressParser, type Address as ParsedAddress } from "postal-mime";
import { clip, oneLine } from "#platform/base/text.ts";
import { isMailbox } from "./address.ts";
import type { Address, Mail } from "./mail.ts";
import { storable } from "./mime.ts";

/** The first, that is the topmost, value of each header. */
export type HeaderIndex = ReadonlyMap<string, string>;

const MAX_NAME_LENGTH = 200;

export function indexHeaders(headers: Mail["headers"]): HeaderIndex {
  const index = new Map<string, string>();
  for (const [name, value] of headers) if (!index.has(name)) index.set(name, value);
  return index;
}

/** Flattens groups and drops what could not be written to. */
export function mailboxesOf(parsed: readonly ParsedAddress[] = []): Address[] {
  const mailboxes: Address[] = [];
  for (const entry of parsed) {
    for (const { name, address = "" } of entry.group ?? [entry]) {
      if (!isMailbox(address)) continue;
      mailboxes.push({ name: name && clip(oneLine(storable(name)), MAX_NAME_LENGTH), address: address.toLowerCase() });
    }
  }
  return mailboxes;
}

export function firstMailbox(header: string | undefined): Address | null {
  return header ? (mailboxesOf(addressParser(header))[0] ?? null) : null;
}

/** In header lines as they are on the wire. */
export function addressesIn(lines: string): string[] {
  const values = lines.replace(/\r?\n(?=[ \t])/g, "").match(/(?<=^[\w-]+\s*:).+/gm) ?? [];
  return values.flatMap((value) => mailboxesOf(addressParser(value))).map(({ address }) => address);
}

/** With angle brackets, which some senders leave out. */
export function messageIdsIn(header: string | undefined): string[] {
  if (!header) return [];
  const bracketed = header.match(/<[^<>]{1,900}>/g);
  if (bracketed) return bracketed.map((id) => id.replace(/\s/g, "")).filter((id) => id !== "<>");
  return /^[^\s<>]{1,900}$/.test(header) ? [`<${header}>`] : [];
}

const LATEST_DATE = Date.UTC(2200, 0);
/** Zones that mail programs name and `Date.parse` does not know. */
const ZONES: Record<string, string> = { CET: "+0100", CEST: "+0200", MET: "+0100", MEST: "+0200", BST: "+0100" };

export function dateOf(header: string | undefined): number | null {
  // Date.parse finds a date in nearly anything that holds a number.
  if (!header || header.length > 200 || !/\d[:.]\d\d|\d{4}/.test(header)) return null;
  const date = Date.parse(header.replace(/(?<=:\d\d )(?:[CM]ES?T|BST)$/, (zone) => ZONES[zone] ?? zone));
  return date > 0 && date < LATEST_DATE ? date : null;
}
