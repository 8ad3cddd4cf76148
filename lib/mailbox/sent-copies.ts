import { eq, sql } from "drizzle-orm";
import { prepared } from "../db/query.ts";
import { messages } from "../db/schema/conversations.ts";
import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { storedAccount } from "./accounts.ts";
import { folderFor } from "./actions.ts";
import type { Desk, OpenDesk } from "./chores.ts";
import { confirmed, select } from "./imap.ts";
import { fetchAfter, fetchUids, listLast, uidsSince } from "./listing.ts";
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
    return { desk, index: await updateIndex(desk, Math.min(...times)) };
  }

  return async (task: Task): Promise<void> => {
    preparing ??= prepare();
    const ready = await preparing;
    if (!ready || ready.index.messageIds.has(task.messageId ?? "")) return;
    const { desk, index } = ready;
    const [row] = await sourceOf(store, { id: task.rowId });
    // The task has the Message-ID that the SMTP server gave, which may not be the one in our copy.
    if (!row?.source || index.messageIds.has(messageIdIn(row.source))) return;
    const sentAt = new Date(task.receivedAt ?? Date.now());
    const copy = confirmed(desk.client, await desk.client.append(index.path, row.source, ["\\Seen"], sentAt));
    index.messageIds.add(messageIdIn(row.source));
    if (!copy.uid || copy.uidValidity !== index.uidValidity) return;
    desk.filed.add(uidKey(index.path, copy.uidValidity, copy.uid));
    if (copy.uid === index.lastUid + 1) index.lastUid = copy.uid;
  };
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
