import { eq, sql } from "drizzle-orm";
import { messageSource, messages } from "#core/conversations/schema.ts";
import { DRAFT_HEADER } from "#core/outbox/letter.ts";
import { MINUTE } from "#platform/base/time.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { storedAccount } from "./accounts.ts";
import { folderFor } from "./actions.ts";
import { appendMany, appendOne, type Copy, canAppendMany } from "./append.ts";
import { select, staySelected } from "./imap.ts";
import { fetchAfter, fetchUids, listLast, uidKey, uidsSince } from "./listing.ts";
import { isRefusal } from "./problems.ts";
import { providerOf } from "./providers.ts";
import type { Mailbox } from "./schema.ts";
import type { Task } from "./tasks.ts";
import type { Desk, OpenDesk } from "./writer.ts";

/** The Message-IDs and draft ids in Sent from `since` up to `lastUid`. */
interface SentIndex {
  path: string;
  uidValidity: bigint;
  since: number;
  lastUid: number;
  ids: Set<string>;
}

const SMALL_COPY = 256 * 1024;
/** Microsoft, for one, files a shared mailbox's copy elsewhere by default, so a provider's is waited for, not trusted. */
const PROVIDERS_TURN = 2 * MINUTE;

const indexes = new WeakMap<Desk, SentIndex>();

const sourceOf = prepared((db) =>
  db
    .select({ source: messageSource })
    .from(messages)
    .where(eq(messages.id, sql.placeholder("id"))),
);

/** Copies of mail sent after this time are not filed yet. */
export async function fileSentUntil(store: Store, mailboxId: string): Promise<number> {
  return (await providerFiles(store, mailboxId)) ? Date.now() - PROVIDERS_TURN : Number.MAX_SAFE_INTEGER;
}

async function providerFiles(store: Store, mailboxId: string): Promise<boolean> {
  const { smtp, method } = await storedAccount(store, mailboxId);
  return providerOf(smtp, method)?.filesSent ?? false;
}

/**
 * Files the Sent copies among one batch of tasks. Looking in Sent first is what makes it exactly one copy,
 * whether an earlier attempt got through just before a crash or the server filed its own.
 */
export function sentFiler(store: Store, mailbox: Mailbox, tasks: Task[]) {
  let preparing: Promise<SentIndex | undefined> | undefined;

  async function prepare(openDesk: OpenDesk) {
    if (!mailbox.settings.fileSent) return undefined;
    const times = tasks.map(({ action, receivedAt }) => (action.type === "file-sent" && receivedAt) || Date.now());
    const desk = await openDesk();
    // Gmail can hide its Sent folder from IMAP, and then its copy cannot be looked for.
    if (!desk.folders.sent && (await providerFiles(store, mailbox.id))) return undefined;
    const index = await updateIndex(desk, Math.min(...times));
    if (tasks.length > 1 && canAppendMany(desk.client)) await fileTogether(desk, index, tasks);
    return index;
  }

  return async (openDesk: OpenDesk, task: Task): Promise<void> => {
    preparing ??= prepare(openDesk);
    const index = await preparing;
    const copy = index && (await missingCopy(store, index, task));
    if (!copy) return;
    const desk = await openDesk();
    // Others have had their turns at the desk since.
    await staySelected(desk.client, index.path);
    noteFiled(desk, index, [copy], await appendOne(desk.client, copy));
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

async function missingCopy(store: Store, { ids }: SentIndex, task: Task): Promise<Copy | undefined> {
  if (ids.has(task.messageId ?? "")) return undefined;
  const [row] = await sourceOf(store, { id: task.rowId });
  // The task has the Message-ID that the SMTP server gave, which may not be the one in our copy.
  if (!row?.source || idsIn(row.source).some((id) => ids.has(id))) return undefined;
  return { source: row.source, sentAt: task.receivedAt ?? Date.now() };
}

function noteFiled({ filed }: Desk, index: SentIndex, copies: Copy[], uids: number[]): void {
  for (const id of copies.flatMap(({ source }) => idsIn(source))) index.ids.add(id);
  for (const uid of uids) {
    filed.add(uidKey(index.path, index.uidValidity, uid));
    if (uid === index.lastUid + 1) index.lastUid = uid;
  }
}

async function updateIndex(desk: Desk, since: number): Promise<SentIndex> {
  const { client } = desk;
  const { path, uidValidity } = await select(client, await folderFor(desk, "sent"));
  const query = { uid: true, headers: ["message-id", DRAFT_HEADER] };
  const known = indexes.get(desk);
  const usable = known?.uidValidity === uidValidity && known.since <= since ? known : undefined;
  const lastUid = usable?.lastUid ?? (await listLast(client, 1))[0]?.uid ?? 0;
  const index = usable ?? { path, uidValidity, since, lastUid, ids: new Set<string>() };
  const rows = usable
    ? await fetchAfter(client, lastUid, query)
    : await fetchUids(client, await uidsSince(client, since), query);
  for (const { uid, headers } of rows) {
    for (const id of headers ? idsIn(headers) : []) index.ids.add(id);
    index.lastUid = Math.max(index.lastUid, uid);
  }
  indexes.set(desk, index);
  return index;
}

const ID_HEADERS = new RegExp(`^(?:message-id|${DRAFT_HEADER}):\\s*(<[^>]+>|\\w+(?=\\r?$))`, "gim");

/** A provider may replace the Message-ID without saying so, but keeps our own header. */
function idsIn(source: Buffer): string[] {
  const [head = ""] = source.toString("latin1", 0, 64 * 1024).split("\r\n\r\n", 1);
  return [...head.matchAll(ID_HEADERS)].flatMap(([, id]) => id ?? []);
}
