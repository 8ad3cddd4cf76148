import { and, eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { DAY, MINUTE } from "../base/time.ts";
import { folders, type Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { confirmed } from "./imap.ts";
import { fetchUids, type Listed, listAfter, listLast } from "./listing.ts";

/** How far a folder has been read. */
export type Cursor = typeof folders.$inferSelect;

export interface Unread extends Listed {
  history: boolean;
}

/** Mail that turns up after the connection is new even if dated this long before it: clocks differ, and filters take time. */
const ALLOWANCE = 15 * MINUTE;
/** How far before the last sync a folder is read when it is renumbered, or newly chosen as Sent. */
const OVERLAP = 2 * DAY;

export async function loadCursor(store: Store, mailboxId: string, path: string): Promise<Cursor | undefined> {
  const [cursor] = await store.db
    .select()
    .from(folders)
    .where(and(eq(folders.mailboxId, mailboxId), eq(folders.path, path)));
  return cursor;
}

export async function saveCursor(store: Store, cursor: Cursor): Promise<void> {
  await store.db
    .insert(folders)
    .values(cursor)
    .onConflictDoUpdate({ target: [folders.mailboxId, folders.path], set: cursor });
}

/** The cursor for a folder never seen before: past all that it holds, except what came while Sortroom was connecting. */
export async function firstCursor(client: ImapFlow, mailbox: Mailbox): Promise<Cursor> {
  const { path, uidValidity, uidNext } = confirmed(client, client.mailbox);
  const start = Math.max(mailbox.createdAt, (mailbox.lastSyncAt ?? 0) - OVERLAP);
  const last = await listLast(client, 50);
  const held = uidNext ? uidNext - 1 : (last.at(-1)?.uid ?? 0);
  const isNew = ({ arrivedAt }: Listed) => arrivedAt > start && arrivedAt < Date.now() + MINUTE;
  // New mail is the unbroken run at the folder's end, so that one wrong date among old mail wakes nothing.
  const candidates = last.length > 0 && last.every(isNew) ? await listAfter(client, 0) : last;
  const old = candidates.slice(0, candidates.findLastIndex((mail) => mail.uid <= held && !isNew(mail)) + 1);
  const newestOld = old.reduce((newest, { arrivedAt }) => Math.max(newest, arrivedAt), 0);
  return {
    mailboxId: mailbox.id,
    path,
    uidValidity: String(uidValidity),
    lastUid: old.at(-1)?.uid ?? 0,
    historyUntil: old.length > 0 ? Math.min(newestOld, start + ALLOWANCE) : null,
    latestAt: null,
  };
}

/** What came after the cursor. Old mail that somebody moved in keeps its date, and so is history. */
export async function unreadAfter(client: ImapFlow, cursor: Cursor, mailbox: Mailbox): Promise<Unread[]> {
  const listed = await listAfter(client, cursor.lastUid);
  return listed.map((mail) => ({ ...mail, history: mail.deleted || mail.arrivedAt < mailbox.createdAt - ALLOWANCE }));
}

/**
 * After a change of UIDVALIDITY, the cursor says nothing. Recent mail is read again, and what is already stored is
 * then dropped by its content. Returns the UID to go on from, too.
 */
export async function unreadAfterRenumbering(client: ImapFlow, cursor: Cursor, mailbox: Mailbox) {
  const all = await listAfter(client, 0);
  const historyUntil = Math.max(cursor.historyUntil ?? 0, mailbox.createdAt - ALLOWANCE);
  const since = Math.max(mailbox.createdAt - ALLOWANCE, (mailbox.lastSyncAt ?? 0) - OVERLAP);
  const recent = all.filter(({ arrivedAt }) => arrivedAt >= since);
  // A careless migration stamps all mail with its own time. Then only the Date header tells old from new.
  const restamped = cursor.historyUntil !== null && all.every(({ arrivedAt }) => arrivedAt > historyUntil);
  const written = restamped ? await datesWritten(client, recent) : undefined;
  const unread = recent.map((mail): Unread => {
    const date = Math.min(mail.arrivedAt, written?.get(mail.uid) ?? mail.arrivedAt);
    return { ...mail, history: mail.deleted || date <= historyUntil || date < since };
  });
  return { unread, lastUid: all.at(-1)?.uid ?? 0 };
}

async function datesWritten(client: ImapFlow, mails: Listed[]): Promise<Map<number, number>> {
  const uids = mails.map(({ uid }) => uid);
  const rows = await fetchUids(client, uids, { uid: true, envelope: true });
  return new Map(
    rows.flatMap(({ uid, envelope }) => (envelope?.date instanceof Date ? [[uid, envelope.date.getTime()]] : [])),
  );
}
