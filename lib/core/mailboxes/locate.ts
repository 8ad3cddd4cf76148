import { hash } from "node:crypto";
import { eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { type Message, messageSource, messages } from "#core/conversations/schema.ts";
import { BY_UID, confirmed, selectIfThere } from "./imap.ts";
import { fetchUids } from "./listing.ts";
import type { Desk } from "./writer.ts";

export type Location = NonNullable<Message["location"]>;

export interface Sought {
  rowId: string;
  messageId: string | null;
  location: Location;
}

/** Keeps a search within the length and the nesting that servers accept. */
const IDS_PER_SEARCH = 25;

/** Selects the folder and gives the present UIDs of these mails, also after a renumbering. */
export async function locate<Mail extends Sought>(desk: Desk, path: string, mails: Mail[]) {
  const { client } = desk;
  const uids = new Map<Mail, number>();
  const folder = await selectIfThere(client, path);
  if (!folder) return uids;
  const isNumbered = ({ location }: Mail) => location.uidValidity === String(folder.uidValidity);
  const numbered = mails.filter(isNumbered);
  const rows = await fetchUids(
    client,
    numbered.map(({ location }) => location.uid),
    { uid: true, flags: true },
  );
  const deleted = new Set(rows.filter(({ flags }) => flags?.has("\\Deleted")).map(({ uid }) => uid));
  const present = new Set(rows.map(({ uid }) => uid)).difference(deleted);
  for (const mail of numbered) if (present.has(mail.location.uid)) uids.set(mail, mail.location.uid);
  const renumbered = mails.filter((mail) => !isNumbered(mail));
  return new Map([...uids, ...(await findByBytes(desk, renumbered))]);
}

/** Their UIDs in the selected folder. Senders reuse Message-IDs, so only its very bytes show that a mail is the one. */
export async function findByBytes<Mail extends Sought>({ store, client }: Desk, mails: Mail[]) {
  const namesakes = await namesakesOf(client, mails);
  const digests = await digestsOf(client, [...namesakes.values()].flat());
  const found = new Map<Mail, number>();
  for (const [mail, uids] of namesakes) {
    const [row] = await store.db.select({ source: messageSource }).from(messages).where(eq(messages.id, mail.rowId));
    const digest = row?.source && digestOf(row.source);
    const uid = digest && uids.findLast((one) => digests.get(one) === digest);
    if (uid) found.set(mail, uid);
  }
  return found;
}

/** For each mail that has any, the UIDs in the selected folder that bear its Message-ID. */
export async function namesakesOf<Mail extends Sought>(client: ImapFlow, mails: Mail[]): Promise<Map<Mail, number[]>> {
  const ids = [...new Set(mails.flatMap(({ messageId }) => messageId || []))];
  const found = new Set<number>();
  for (let at = 0; at < ids.length; at += IDS_PER_SEARCH) {
    const or = ids.slice(at, at + IDS_PER_SEARCH).map((id) => ({ header: { "message-id": id } }));
    for (const uid of confirmed(client, await client.search({ or, deleted: false }, BY_UID))) found.add(uid);
  }
  const rows = await fetchUids(client, [...found], { uid: true, headers: ["message-id"] });
  const named = rows.map(({ uid, headers }) => ({ uid, header: String(headers).toLowerCase() }));
  const namesakes = new Map<Mail, number[]>();
  for (const mail of mails) {
    const id = mail.messageId?.toLowerCase();
    const uids = named.filter(({ header }) => id && header.includes(id)).map(({ uid }) => uid);
    if (uids.length > 0) namesakes.set(mail, uids);
  }
  return namesakes;
}

/** The digests of these mails in the selected folder, by UID. Only one mail is in memory at a time. */
export async function digestsOf(client: ImapFlow, uids: number[]): Promise<Map<number, string>> {
  const digests = new Map<number, string>();
  if (uids.length === 0) return digests;
  for await (const { uid, source } of client.fetch(uids, { uid: true, source: true }, BY_UID))
    if (source) digests.set(uid, digestOf(source));
  return digests;
}

export function digestOf(source: Buffer): string {
  return hash("sha256", source, "base64url");
}
