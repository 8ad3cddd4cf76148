import type { ImapFlow } from "imapflow";
import { isOutOfMemory, recordAttempts } from "#core/mailboxes/attempts.ts";
import { byArrival, type Fetched, inBatches, type Origin, type Wanted } from "#core/mailboxes/batches.ts";
import { loadCursor } from "#core/mailboxes/cursor.ts";
import { explainImap } from "#core/mailboxes/health.ts";
import { connectMailbox, findFolders } from "#core/mailboxes/imap.ts";
import { listUids, uidKey, uidsSince } from "#core/mailboxes/listing.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { fromRanges, toRanges, type UidRanges } from "./uid-ranges.ts";

/** What an import has still to read in one folder. */
export interface Remainder {
  path: string;
  direction: Origin["direction"];
  uidValidity: string;
  uids: UidRanges;
  /** How many of them the next slice lists. */
  window: number;
}

/**
 * It may prepare a batch at once, and must await `turn` before it stores it. `progress` counts from this slice on.
 * `handled` is the part of the batch that somebody has flagged as answered or deleted.
 */
type Keep = (
  fetched: Fetched[],
  progress: { done: number; total: number },
  handled: Fetched[],
  turn: Promise<void>,
) => Promise<void>;

type Folder = Origin & Omit<Remainder, "uids"> & { unlisted: number[] };

/** A slice ends after this long, so that stopping the app need not wait for years of mail. */
const SLICE = 10 * SECOND;
/** A slice lists twice what the last one read, so that little is listed in vain, however slow the server. */
const WINDOW = { least: 200, first: 1000, most: 2000 };

/**
 * Hands over a slice of what INBOX and Sent hold from `since` on, oldest first, as history, and returns what remains
 * for the next. It changes nothing on the server. "renumbered" means that `remainders` no longer name any mail.
 */
export async function fetchHistory(
  store: Store,
  mailbox: Mailbox,
  since: number,
  keep: Keep,
  remainders?: Remainder[],
): Promise<Remainder[] | "renumbered"> {
  const session = new AbortController();
  const attempts = recordAttempts(store, mailbox.id, "import");
  const connect = () => connectMailbox(store, mailbox.id, { signal: session.signal });

  /** Mail that the watcher has not reached yet is left to it, because history triggers nothing. */
  async function listNext(from: Folder): Promise<Wanted<Folder>[]> {
    const cursor = await loadCursor(store, mailbox.id, from.path);
    const lastUid = cursor?.uidValidity === from.uidValidity ? cursor.lastUid : undefined;
    const historyUntil = cursor ? (cursor.historyUntil ?? 0) : mailbox.createdAt;
    return (await listUids(from.client, from.unlisted.splice(0, from.window)))
      .filter(({ arrivedAt }) => arrivedAt >= since)
      .filter(({ uid, arrivedAt }) => (lastUid === undefined ? arrivedAt <= historyUntil : uid <= lastUid))
      .map((mail) => ({ ...mail, from, history: true }));
  }

  /** Returns how many were kept before the time was up. */
  async function readSlice(wanted: Wanted<Folder>[], total: number): Promise<number> {
    const endsAt = performance.now() + SLICE;
    let handedOver = 0;
    let kept = 0;
    let isOver = false;
    async function keepBatch(fetched: Fetched[], batch: Wanted<Folder>[], turn: Promise<void>) {
      handedOver += batch.length;
      const marked = new Set(batch.filter(({ answered, deleted }) => answered || deleted).map(keyOf));
      const handled = fetched.filter(({ location: at }) => at && marked.has(uidKey(at.folder, at.uidValidity, at.uid)));
      await keep(fetched, { done: handedOver, total }, handled, turn);
      await turn;
      kept += batch.length;
      isOver = kept < wanted.length && performance.now() > endsAt;
      if (isOver) throw new Error("The slice is over");
    }
    const read = (some: Wanted<Folder>[]) => inBatches(some, keepBatch);
    await attempts.read({ wanted, keyOf, resumes: false, read }).catch((error) => {
      // A connection that had nothing to fetch meanwhile may have been taken for dead. The next slice has new ones.
      if (!isOver || isOutOfMemory(error)) throw error;
      return attempts.clearSuspicion();
    });
    return kept;
  }

  try {
    const folders = await (remainders ? reopen(connect, remainders) : search(connect, mailbox, since));
    if (!folders) return "renumbered";
    const lists = await Promise.all(folders.map(listNext));
    const listed = byArrival(...lists);
    // Past the end of one folder's window, its next mail may be older than the other folder's.
    const ends = folders.map((folder) =>
      folder.unlisted.length > 0 ? listed.findLastIndex(({ from }) => from === folder) + 1 : listed.length,
    );
    const total = folders.reduce((sum, { unlisted }) => sum + unlisted.length, listed.length);
    const unread = listed.slice(await readSlice(listed.slice(0, Math.min(...ends)), total));
    return folders.flatMap((folder) => {
      const { path, direction, uidValidity, unlisted } = folder;
      const left = unread.filter(({ from }) => from === folder).map(({ uid }) => uid);
      const window = Math.min(WINDOW.most, Math.max(WINDOW.least, 2 * (folder.window - left.length)));
      const uids = toRanges([...left, ...unlisted]);
      return uids.length > 0 ? { path, direction, uidValidity, uids, window } : [];
    });
  } catch (error) {
    if (!isOutOfMemory(error)) await attempts.clearSuspicion();
    throw await explainImap(store, mailbox.id, error);
  } finally {
    session.abort();
  }
}

/** The one time that an import asks about all of its mail, and only for the numbers. */
async function search(connect: () => Promise<ImapFlow>, mailbox: Mailbox, since: number): Promise<Folder[]> {
  async function searchIn(client: ImapFlow, direction: Folder["direction"], path: string): Promise<Folder> {
    const uidValidity = await examine(client, path);
    const unlisted = (await uidsSince(client, since)).toSorted((one, other) => one - other);
    return { client, direction, path, uidValidity, unlisted, window: WINDOW.first };
  }
  const client = await connect();
  const { sent } = await findFolders(client, mailbox.settings.folders);
  const inSent = sent ? [connect().then((second) => searchIn(second, "out", sent))] : [];
  return Promise.all([searchIn(client, "in", "INBOX"), ...inSent]);
}

async function reopen(connect: () => Promise<ImapFlow>, remainders: Remainder[]): Promise<Folder[] | undefined> {
  const folders = await Promise.all(
    remainders.map(async ({ uids, ...folder }) => {
      const client = await connect();
      const isSame = (await examine(client, folder.path)) === folder.uidValidity;
      return isSame ? { ...folder, client, unlisted: fromRanges(uids) } : undefined;
    }),
  );
  return folders.every((folder) => folder !== undefined) ? folders : undefined;
}

async function examine(client: ImapFlow, path: string): Promise<string> {
  return String((await client.mailboxOpen(path, { readOnly: true })).uidValidity);
}

function keyOf({ from, uid }: Wanted<Folder>): string {
  return uidKey(from.path, from.uidValidity, uid);
}
