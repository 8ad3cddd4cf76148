import { eq, sql } from "drizzle-orm";

import { prepared } from "../db/query.ts";
import { messages } from "../db/schema/conversations.ts";
import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { storedAccount } from "./accounts.ts";
import { folderFor } from "./actions.ts";
import { appendMany, appendOne, type Copy, canAppendMany } from "./append.ts";
import type { Desk, OpenDesk } from "./chores.ts";
import { select } from "./imap.ts";
import { fetchAfter, fetchUids, listLast, uidsSince } from "./listing.ts";
import { isRefusal } from "./problems.ts";
import { providerAt } from "./providers.ts";
import { uidKey } from "./sync.ts";
import type { Task } from "./tasks.ts";

/** The Message-IDs in Sent from `since` up to `lastUid`. */
interface SentIndex {
  path: string;
  uidValidity: bigint;
  since: number;
  lastUid: number;
  messageIds: Set<string>;
}

const SMALL_COPY = 256 * 1024;

const indexes = new WeakMap<Desk, SentIndex>();

const sourceOf = prepared((db) =>
  db
    .select({ source: messages.source })
    .from(messages)
    .where(eq(messages.id, sql.placeholder("id"))),
);

/**
 * Files the Sent copies among one batch of tasks. Looking in Sent first is what makes it exactly one copy,
 * whether an earlier attempt got through just before a crash or the server filed its own.
 */
export function sentFiler(store: Store, mailbox: Mailbox, openDesk: OpenDesk, tasks: Task[]) {
  let preparing: Promise<{ desk: Desk; index: SentIndex } | undefined> | undefined;

  async function prepare() {
    const { smtp } = await storedAccount(store, mailbox.id);
    if (!mailbox.settings.fileSent || providerAt(smtp.host)?.filesSent) return undefined;
    const times = tasks.map(({ action, receivedAt }) => (action.type === "file-sent" && receivedAt) || Date.now());
    const desk = await openDesk();
    const index = await updateIndex(desk, Math.min(...times));
    if (tasks.length > 1 && canAppendMany(desk.client)) await fileTogether(desk, index, tasks);
    return { desk, index };
  }

  return async (task: Task): Promise<void> => {
    preparing ??= prepare();
    const ready = await preparing;
    const copy = ready && (await missingCopy(store, ready.index, task));
    if (copy) noteFiled(ready.desk, ready.index, [copy], await appendOne(ready.desk.client, copy));
  };
}

/** Only a short cut: what it leaves out, or the server refuses, is then filed one by one. */
async function fileTogether(desk: Desk, index: SentIndex, tasks: Task[]): Promise<void> {
  const copies: Copy[] = [];
  for (const task of tasks) {
    const copy = task.action.type === "file-sent" && (await missingCopy(desk.store, index, task));
    if (copy && copy.source.length <= SMALL_COPY) copies.push(copy);
  }
  try {
    if (copies.length > 1) noteFiled(desk, index, copies, await appendMany(desk.client, copies));
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
}

async function missingCopy(store: Store, { messageIds }: SentIndex, task: Task): Promise<Copy | undefined> {
  if (messageIds.has(task.messageId ?? "")) return undefined;
  const [row] = await sourceOf(store, { id: task.rowId });
  // The task has the Message-ID that the SMTP server gave, which may not be the one in our copy.
  if (!row?.source || messageIds.has(messageIdIn(row.source))) return undefined;
  return { source: row.source, sentAt: task.receivedAt ?? Date.now() };
}

function noteFiled({ filed }: Desk, index: SentIndex, copies: Copy[], uids: number[]): void {
  for (const { source } of copies) index.messageIds.add(messageIdIn(source));
  for (const uid of uids) {
    filed.add(uidKey(index.path, index.uidValidity, uid));
    if (uid === index.lastUid + 1) index.lastUid = uid;
  }
}

async function updateIndex(desk: Desk, since: number): Promise<SentIndex> {
  const { client } = desk;
  const { path, uidValidity } = await select(client, await folderFor(desk, "sent"));
  const query = { uid: true, headers: ["message-id"] };
  const known = indexes.get(desk);
  const usable = known?.uidValidity === uidValidity && known.since <= since ? known : undefined;
  const lastUid = usable?.lastUid ?? (await listLast(client, 1))[0]?.uid ?? 0;
  const index = usable ?? { path, uidValidity, since, lastUid, messageIds: new Set<string>() };
  const rows = usable
    ? await fetchAfter(client, lastUid, query)
    : await fetchUids(client, await uidsSince(client, since), query);
  for (const { uid, headers } of rows) {
    if (headers) index.messageIds.add(messageIdIn(headers));
    index.lastUid = Math.max(index.lastUid, uid);
  }
  index.messageIds.delete("");
  indexes.set(desk, index);
  return index;
}

function messageIdIn(source: Buffer): string {
  return /^message-id:\s*(<[^>]+>)/im.exec(source.toString("latin1", 0, 64 * 1024))?.[1] ?? "";
}
