import { and, eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { serverClockLead } from "./clock.ts";
import { confirmed } from "./imap.ts";
import { fetchUids, type Listed, listAfter, listLast } from "./listing.ts";
import { folders, type Mailbox } from "./schema.ts";

/** How far a folder has been read. */
export type Cursor = typeof folders.$inferSelect;

export interface Unread extends Listed {
  history: boolean;
}

/** Mail that turns up after the connection is new even if dated this long before it: clocks differ, and filters take time. */
const ALLOWANCE = 15 * MINUTE;
/** Covers a clock that is set to the wrong time zone. */
const MOST_CLOCK_ERROR = 15 * HOUR;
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
  const last = await listLast(client, 50);
  const [oldest] = last.toSorted((one, other) => one.arrivedAt - other.arrivedAt);
  const lead = oldest ? await serverClockLead(client, oldest) : 0;
  // A Sent folder that turns up later starts no run, so reading too much of it does no harm.
  const slack = mailbox.lastSyncAt && path !== "INBOX" ? MOST_CLOCK_ERROR : 0;
  const start = lead + Math.max(connectedAt(mailbox) - slack, (mailbox.lastSyncAt ?? 0) - OVERLAP);
  const held = uidNext ? uidNext - 1 : (last.at(-1)?.uid ?? 0);
  const isNew = ({ arrivedAt }: Listed) => arrivedAt > start && arrivedAt < lead + Date.now() + MINUTE + slack;
  // New mail is the unbroken run at the folder's end, so that one wrong date among old mail wakes nothing.
  const candidates = last.length > 0 && last.every(isNew) ? await listAfter(client, 0) : last;
  const old = candidates.slice(0, candidates.findLastIndex((mail) => mail.uid <= held && !isNew(mail)) + 1);
  const believable = old.filter(({ arrivedAt }) => arrivedAt < start + MOST_CLOCK_ERROR);
  const historyUntil = latestOf(believable, null) ?? (old.length > 0 ? start : null);
  return {
    mailboxId: mailbox.id,
    path,
    uidValidity: String(uidValidity),
    lastUid: old.at(-1)?.uid ?? 0,
    historyUntil,
    latestAt: historyUntil,
  };
}

/** The cursor once these mails, in the order of their UIDs, are stored. */
export function cursorAfter(cursor: Cursor, mails: Listed[]): Cursor {
  return { ...cursor, lastUid: mails.at(-1)?.uid ?? cursor.lastUid, latestAt: latestOf(mails, cursor.latestAt) };
}

/** What came after the cursor is new, except old mail that somebody moved in, which keeps its date. */
export async function unreadAfter(client: ImapFlow, cursor: Cursor, mailbox: Mailbox): Promise<Unread[]> {
  const listed = await listAfter(client, cursor.lastUid);
  const isOld = await oldMailTest(client, mailbox, listed);
  let { latestAt } = cursor;
  return listed.map((mail) => {
    const history = mail.deleted || isOld(mail.arrivedAt, latestAt);
    latestAt = latestOf([mail], latestAt);
    return { ...mail, history };
  });
}

/**
 * After a change of UIDVALIDITY, the UIDs say nothing. Recent mail is read again, and what is already stored is
 * then dropped by its content. Returns the cursor to go on from, too.
 */
export async function unreadAfterRenumbering(client: ImapFlow, cursor: Cursor, mailbox: Mailbox) {
  const all = await listAfter(client, 0);
  const isOld = await oldMailTest(client, mailbox, all);
  const { historyUntil, latestAt } = cursor;
  const since = Math.min(mailbox.lastSyncAt ?? 0, latestAt ?? Number.POSITIVE_INFINITY) - OVERLAP;
  const isPast = (date: number) => date < since || isOld(date, latestAt);
  const isHistory = (date: number) => isPast(date) || date <= (historyUntil ?? 0);
  const recent = all.filter(({ arrivedAt }) => !isPast(arrivedAt));
  // A careless migration stamps all mail with its own time. Then only the Date header tells old from new.
  const restamped = historyUntil !== null && !all.some(({ arrivedAt }) => isHistory(arrivedAt));
  const written = restamped ? await datesWritten(client, recent) : undefined;
  const unread = recent.map((mail): Unread => {
    const date = written?.get(mail.uid);
    // Senders' clocks run ahead too.
    const writtenBefore = date !== undefined && (isHistory(date) || isOld(date, (historyUntil ?? 0) + 2 * ALLOWANCE));
    return { ...mail, history: mail.deleted || isHistory(mail.arrivedAt) || writtenBefore };
  });
  const uidValidity = String(confirmed(client, client.mailbox).uidValidity);
  return { unread, end: cursorAfter({ ...cursor, uidValidity, lastUid: 0 }, all) };
}

/**
 * This machine's clock may have been fast at the connection, so it never decides alone. A date before the connection
 * is old only if the server dates it before mail that the folder already held, or earlier than a clock can explain.
 */
async function oldMailTest(client: ImapFlow, mailbox: Mailbox, mails: Listed[]) {
  const last = mails.at(-1);
  const earliest = connectedAt(mailbox) - MOST_CLOCK_ERROR;
  const lead = last && last.arrivedAt < earliest ? await serverClockLead(client, last) : 0;
  return (date: number, latestAt: number | null) =>
    date < mailbox.createdAt - ALLOWANCE && (date < (latestAt ?? 0) - ALLOWANCE || date < earliest + lead);
}

/** A clock that has been put back since can leave the connection in the future. */
function connectedAt({ createdAt, lastSyncAt }: Mailbox): number {
  return Math.min(createdAt, lastSyncAt ?? createdAt, Date.now());
}

function latestOf(mails: Listed[], known: number | null): number | null {
  return mails.reduce((latest, { arrivedAt }) => Math.max(latest ?? 0, arrivedAt), known);
}

async function datesWritten(client: ImapFlow, mails: Listed[]): Promise<Map<number, number>> {
  const uids = mails.map(({ uid }) => uid);
  const rows = await fetchUids(client, uids, { uid: true, envelope: true });
  return new Map(
    rows.flatMap(({ uid, envelope }) => (envelope?.date instanceof Date ? [[uid, envelope.date.getTime()]] : [])),
  );
}
