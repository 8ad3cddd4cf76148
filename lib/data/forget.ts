import { deleteAmong, tablesWith } from "../db/delete-everywhere.ts";
import { among } from "../db/query.ts";
import { conversations, forgottenMail, messages, unindexedMessages } from "../db/schema/conversations.ts";
import { drafts } from "../db/schema/drafts.ts";
import { mailboxTasks } from "../db/schema/runs.ts";
import { removeFromIndex } from "../db/search.ts";
import type { Store } from "../db/store.ts";

/**
 * Deletes conversations with all that any table holds of them, except the tables in `spare`. The mail server is not
 * touched. Call it under the mailbox's lock.
 */
export async function forgetConversations(
  store: Store,
  mailboxId: string,
  ids: string[],
  spare: string[] = [],
): Promise<void> {
  const mails = await store.db
    .select({ id: messages.id, fingerprint: messages.fingerprint })
    .from(messages)
    .where(among(messages.conversationId, ids));
  const messageIds = mails.map(({ id }) => id);
  const draftIds = (await store.db.select({ id: drafts.id }).from(drafts).where(among(drafts.conversationId, ids))).map(
    ({ id }) => id,
  );

  for (const { fingerprint } of mails)
    await store.db.insert(forgottenMail).values({ fingerprint }).onConflictDoNothing();
  await store.transaction(() => removeFromIndex(store, "messages", messageIds), "message-index");
  await store.db.delete(unindexedMessages).where(among(unindexedMessages.id, messageIds));
  await store.db.delete(mailboxTasks).where(among(mailboxTasks.messageId, messageIds));
  for (const table of await tablesWith(store, "draft_id")) await deleteAmong(store, table, "draft_id", draftIds);
  for (const table of await tablesWith(store, "conversation_id"))
    if (!spare.includes(table)) await deleteAmong(store, table, "conversation_id", ids);
  await store.db.delete(conversations).where(among(conversations.id, ids));
  await store.publish("inbox", mailboxId);
}
