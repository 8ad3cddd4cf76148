import { addressesIn } from "#engine/mail/headers.ts";
import type { FolderReader } from "./folder-reader.ts";
import { confirmed } from "./imap.ts";
import { fetchAfter, type Listed } from "./listing.ts";

/** Whether mail from or to this address may still have been unstored when the server was asked. */
export type Unstored = (address: string) => boolean;

/** Every header that can decide whose conversation a mail joins. */
const PARTY_HEADERS = { in: ["from", "reply-to", "x-original-from", "x-original-sender"], out: ["to", "cc"] };

/** Reads ahead of a backlog, by headers alone. Each call asks the server only for mail that no earlier one has seen. */
export function readAhead(reader: FolderReader, backlog: Listed[]): () => Promise<Unstored> {
  const { client, direction } = reader;
  const lastUidOf = new Map<string, number>();
  /** Mail whose headers have named nobody could be anybody's. */
  const unnamed = new Set(backlog.map(({ uid }) => uid));
  let readTo = 0;

  return async () => {
    // Taken first: what is stored from here on has missed this look at the flags too, and so waits for the next.
    const { lastUid: storedTo, uidValidity } = reader.cursor;
    await client.noop();
    confirmed(client, client.usable && client.mailbox && String(client.mailbox.uidValidity) === uidValidity);
    const query = { uid: true, headers: PARTY_HEADERS[direction] };
    for (const { uid, headers } of await fetchAfter(client, Math.max(readTo, storedTo), query)) {
      const addresses = addressesIn(String(headers));
      for (const address of addresses) lastUidOf.set(address, uid);
      unnamed[addresses.length > 0 ? "delete" : "add"](uid);
      readTo = uid;
    }
    const couldBeAnybodys = unnamed.values().some((uid) => uid > storedTo);
    return (address) => couldBeAnybodys || (lastUidOf.get(address) ?? 0) > storedTo;
  };
}
