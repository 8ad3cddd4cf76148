import { and, desc, eq, type SQL } from "drizzle-orm";
import { snippetOf } from "#core/conversations/filing.ts";
import { conversationsById } from "#core/conversations/rows.ts";
import { conversations, forgottenMail, messages, unindexedMessages } from "#core/conversations/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { mailboxTasks, runs } from "#core/runs/schema.ts";
import { deleteAmong } from "#platform/db/any-table.ts";
import { among } from "#platform/db/query.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";

/** Its watcher takes a deleted draft's copy out of the Drafts folder, and needs the row to find it. */
const MIRRORS = "draft_mirrors";
/** They hold no mail, and the spending must still add up. */
const LEDGER = "model_calls";

/**
 * Deletes conversations with all that any table holds of them, except the tables in `spare`. Call it, like the others
 * here, under their mailboxes' locks.
 */
export async function forgetConversations(store: Store, ids: string[], spare: string[] = []): Promise<void> {
  await unlistMessages(store, among(messages.conversationId, ids));
  await forgetDrafts(store, among(drafts.conversationId, ids));
  await deleteAmong(store, "conversation_id", ids, [MIRRORS, ...spare]);
  await store.db.delete(conversations).where(among(conversations.id, ids));
}

/** Deletes single mails, with the runs and drafts that they led to, from conversations that stay. */
export async function forgetMessages(store: Store, ids: string[]): Promise<void> {
  await unlistMessages(store, among(messages.id, ids));
  await forgetDrafts(store, among(drafts.answers, ids));
  const ended = await store.db.delete(runs).where(among(runs.messageId, ids)).returning({ id: runs.id });
  const runIds = ended.map(({ id }) => id);
  await deleteAmong(store, "run_id", runIds, ["conversations", "drafts", LEDGER]);
  await store.db.update(drafts).set({ runId: null }).where(among(drafts.runId, runIds));
  await deleteAmong(store, "message_id", ids, ["messages", MIRRORS]);
  const gone = await store.db
    .delete(messages)
    .where(among(messages.id, ids))
    .returning({ id: messages.conversationId });
  for (const { id, unanswered, runId } of (
    await conversationsById(
      store,
      gone.map(({ id }) => id),
    )
  ).values()) {
    const [newest] = await store.db
      .select({ mail: messages.mail })
      .from(messages)
      .where(and(eq(messages.conversationId, id), eq(messages.direction, "in")))
      .orderBy(desc(messages.receivedAt))
      .limit(1);
    await store.db
      .update(conversations)
      .set({
        unanswered: unanswered.filter((one) => !ids.includes(one)),
        runId: runIds.includes(runId ?? "") ? null : runId,
        ...(newest && { snippet: snippetOf(newest.mail), subject: newest.mail.subject }),
      })
      .where(eq(conversations.id, id));
  }
}

export async function forgetDrafts(store: Store, which: SQL): Promise<void> {
  const gone = await store.db.delete(drafts).where(which).returning({ id: drafts.id });
  await deleteAmong(
    store,
    "draft_id",
    gone.map(({ id }) => id),
    [MIRRORS],
  );
}

/** Leaves of each mail only its fingerprint, so that it is not answered again. */
async function unlistMessages(store: Store, which: SQL) {
  const mails = await store.db
    .select({ id: messages.id, fingerprint: messages.fingerprint })
    .from(messages)
    .where(which);
  const ids = mails.map(({ id }) => id);
  for (const { fingerprint } of mails)
    await store.db.insert(forgottenMail).values({ fingerprint }).onConflictDoNothing();
  await unindex(store, ids);
  await store.db.delete(mailboxTasks).where(among(mailboxTasks.messageId, ids));
}

export async function unindex(store: Store, messageIds: string[]): Promise<void> {
  await store.transaction(() => removeFromIndex(store, "messages", messageIds), "message-index");
  await store.db.delete(unindexedMessages).where(among(unindexedMessages.id, messageIds));
}
