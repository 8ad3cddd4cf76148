import { withQuickCompiling } from "#platform/base/compiling.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import type { Flags } from "./answered.ts";
import type { Attempts } from "./attempts.ts";
import { byArrival, type Fetched, fetchBatch, inBatches, type Wanted } from "./batches.ts";
import { cursorAfter, saveCursor } from "./cursor.ts";
import type { FolderReader } from "./folder-reader.ts";
import { uidKey } from "./listing.ts";
import { isBusy } from "./problems.ts";
import type { Mailbox } from "./schema.ts";
import { noteUnsettled } from "./settled.ts";
import { readAhead, type Unstored } from "./unstored.ts";

/** Parses the batch, then gives `commit` the work of storing it, which runs in its turn, in one transaction with the cursor. */
export type Receive = (fetched: Fetched[], commit: (storeBatch: () => Promise<void>) => Promise<void>) => Promise<void>;

export interface Sync {
  store: Store;
  mailbox: Mailbox;
  receive: Receive;
  /** The UIDs of the Sent copies that this watcher filed, which need no fetching. */
  filed: Set<string>;
  /** How often fetching has failed, by message. It outlives the connection, which a damaged mail can end. */
  failures: Map<string, number>;
  attempts: Attempts;
  flags: Flags;
  /** Told after each batch that leaves much to be stored, with how to ask what that is. */
  onBacklog(ask: () => Promise<Unstored>): void;
}

type Item = Wanted<FolderReader>;

const MAX_FETCH_FAILURES = 5;
/** Fewer mails are stored sooner than their headers are read ahead. */
const BACKLOG = 200;

/** Stores whatever is new in the folders, in the order in which it happened. */
export async function syncFolders(sync: Sync, readers: FolderReader[], thorough: boolean): Promise<void> {
  const { store, mailbox, receive, filed, failures, attempts, flags } = sync;
  const looks = await Promise.all(readers.map(async (from) => ({ from, ...(await from.look(thorough)) })));
  const ends = new Map(looks.map(({ from, end }) => [from, end]));
  const keyOf = ({ from, uid }: Item) => uidKey(from.path, ends.get(from)?.uidValidity ?? "", uid);
  const isRenumbered = (from: FolderReader) => from.cursor.uidValidity !== ends.get(from)?.uidValidity;
  const wanted = byArrival(
    ...looks.map(({ from, unread }) =>
      unread.map((mail): Item => ({ ...mail, from })).filter((mail) => !filed.delete(keyOf(mail))),
    ),
  );

  let left = wanted.length;
  let ahead: (() => Promise<Unstored>)[] | undefined;

  async function askAhead(): Promise<Unstored> {
    ahead ??= readers.map((from) =>
      readAhead(
        from,
        wanted.filter((mail) => mail.from === from),
      ),
    );
    const answers = await Promise.all(ahead.map((ask) => ask()));
    if (readers[0]) await flags.lookInInbox(readers[0]);
    return (address) => answers.some((isUnstored) => isUnstored(address));
  }

  async function fetch(batch: Item[]): Promise<Fetched[]> {
    const failed = (mail: Item) => failures.get(keyOf(mail)) ?? 0;
    if (batch.length > 1 && failures.size > 0 && batch.some(failed)) {
      const singly: Fetched[] = [];
      for (const mail of batch) singly.push(...(await fetch([mail])));
      return singly;
    }
    for (const mail of batch) mail.unfetchable = failed(mail) >= MAX_FETCH_FAILURES;
    return fetchBatch(batch).catch((error) => {
      // Gmail calls its daily download limit a quota.
      if (!isBusy(error) && error.serverResponseCode !== "OVERQUOTA")
        for (const mail of batch) failures.set(keyOf(mail), failed(mail) + 1);
      throw error;
    });
  }

  async function keep(fetched: Fetched[], batch: Item[], turn: Promise<void>) {
    await receive(fetched, async (storeBatch) => {
      await turn;
      // A renumbered folder's cursor moves only at the end, so that a crash cannot make its old mail look new.
      const cursors = [...Map.groupBy(batch, ({ from }) => from)]
        .filter(([from]) => !isRenumbered(from))
        .map(([from, mails]) => ({ from, cursor: cursorAfter(from.cursor, mails) }));
      await store.transaction(async () => {
        const before = newId();
        await storeBatch();
        for (const { cursor } of cursors) await saveCursor(store, cursor);
        await noteUnsettled(store, mailbox, before);
        await flags.arrived(before, batch.filter(({ answered }) => answered).map(keyOf));
      }, mailbox.id);
      for (const { from, cursor } of cursors) from.cursor = cursor;
      left -= batch.length;
      if (left >= BACKLOG && !readers.some(isRenumbered)) sync.onBacklog(askAhead);
    });
  }

  await attempts.read({
    wanted,
    keyOf,
    resumes: !readers.some(isRenumbered),
    read(some) {
      const readAll = () => inBatches(some, keep, fetch);
      return some.length >= BACKLOG ? withQuickCompiling(readAll) : readAll();
    },
  });
  failures.clear();
  // What is left was fetched before it was noted.
  if (thorough) filed.clear();
  for (const [from, end] of ends) {
    if (end.lastUid === from.cursor.lastUid && end.uidValidity === from.cursor.uidValidity) continue;
    await saveCursor(store, end);
    from.cursor = end;
  }
}
