import type { ImapFlow } from "imapflow";
import { isOutOfMemory, recordAttempts } from "#core/mailboxes/attempts.ts";
import { byArrival, type Fetched, inBatches, type Wanted } from "#core/mailboxes/batches.ts";
import { loadCursor } from "#core/mailboxes/cursor.ts";
import { explainImap } from "#core/mailboxes/health.ts";
import { confirmed, connectMailbox, findFolders } from "#core/mailboxes/imap.ts";
import { listSince, uidKey } from "#core/mailboxes/listing.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Store } from "#platform/db/store.ts";

export interface HistoryProgress {
  done: number;
  total: number;
}

/**
 * Hands over what INBOX and Sent hold from `since` on, oldest first, as history. It changes nothing on the server.
 * Mail that the watcher has not reached yet is left to it, because history triggers nothing.
 * `handled` is the part of a batch that somebody has flagged as answered or deleted.
 */
export async function fetchHistory(
  store: Store,
  mailbox: Mailbox,
  since: number,
  keep: (fetched: Fetched[], progress: HistoryProgress, handled: Fetched[]) => Promise<void>,
): Promise<HistoryProgress> {
  const session = new AbortController();
  const attempts = recordAttempts(store, mailbox.id, "import");
  const connect = () => connectMailbox(store, mailbox.id, { signal: session.signal });

  async function list(client: ImapFlow, direction: "in" | "out", path: string): Promise<Wanted[]> {
    const { uidValidity } = await client.mailboxOpen(path, { readOnly: true });
    const cursor = await loadCursor(store, mailbox.id, path);
    const lastUid = cursor?.uidValidity === String(uidValidity) ? cursor.lastUid : undefined;
    const historyUntil = cursor ? (cursor.historyUntil ?? 0) : mailbox.createdAt;
    const from = { client, direction };
    return (await listSince(client, since))
      .filter(({ uid, arrivedAt }) => (lastUid === undefined ? arrivedAt <= historyUntil : uid <= lastUid))
      .map((mail) => ({ ...mail, from, history: true }));
  }

  try {
    const client = await connect();
    const { sent } = await findFolders(client, mailbox.settings.folders);
    const wanted = byArrival(await list(client, "in", "INBOX"), sent ? await list(await connect(), "out", sent) : []);
    const progress = { done: 0, total: wanted.length };
    // Either connection may have nothing to fetch for minutes, and would be taken for dead.
    const clients = new Set(wanted.map(({ from }) => from.client));
    const read = (some: Wanted[]) =>
      inBatches(some, async (fetched, batch, turn) => {
        await turn;
        progress.done += batch.length;
        const marked = new Set(batch.filter(({ answered, deleted }) => answered || deleted).map(keyOf));
        const handled = fetched.filter(
          ({ location: at }) => at && marked.has(uidKey(at.folder, at.uidValidity, at.uid)),
        );
        await keep(fetched, { ...progress }, handled);
        await Promise.all([...clients].map((one) => one.noop()));
      });
    await attempts.read({ wanted, keyOf, resumes: false, read });
    return progress;
  } catch (error) {
    if (!isOutOfMemory(error)) await attempts.clearSuspicion();
    throw await explainImap(store, mailbox.id, error);
  } finally {
    session.abort();
  }
}

function keyOf({ from: { client }, uid }: Wanted): string {
  const { path, uidValidity } = confirmed(client, client.mailbox);
  return uidKey(path, uidValidity, uid);
}
