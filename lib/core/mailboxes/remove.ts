import { eq, inArray, type SQL } from "drizzle-orm";
import { inSteps } from "#core/conversations/in-steps.ts";
import { conversations, DERIVED_ROWS_LOCK, IN_QUEUE, messages } from "#core/conversations/schema.ts";
import { totalsOf } from "#core/conversations/totals.ts";
import { among } from "#platform/db/query.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { mailboxAccounts, mailboxes } from "./schema.ts";

/** Once it is stored, a mailbox that a crash left half removed does not stay so. */
export const removalJob = defineJob<{ id: string }>("remove-mailbox");

/** No more conversations than this are deleted in a moment. */
const FEW = 100;

/** Disconnects it and takes it off the list. The worker deletes its mail. Returns whether that is only a little. */
export function beginRemoval(store: Store, id: string): Promise<boolean> {
  return store.transaction(async () => {
    await store.db.update(mailboxes).set({ removedAt: Date.now() }).where(eq(mailboxes.id, id));
    await store.db.delete(mailboxAccounts).where(eq(mailboxAccounts.mailboxId, id));
    await removalJob.enqueue(store, { id });
    await store.publish("mailboxes", id);
    return (await totalsOf(store, "conversations", { mailboxIds: [id] }))() <= FEW;
  }, id);
}

/** For a mailbox of any size: its mail goes a little at a time, first what waits for people. Two may do this at once. */
export async function finishRemoval(store: Store, id: string): Promise<void> {
  for (const which of [IN_QUEUE, undefined])
    await inSteps(store, id, which, (ids) => deleteConversations(store, among(conversations.id, ids)));
  await deleteMailbox(store, id);
}

/** Deletes all that Sortroom holds of a mailbox, at once. The mail server is not touched. */
export function deleteMailbox(store: Store, id: string): Promise<void> {
  return store.transaction(async () => {
    await deleteConversations(store, eq(conversations.mailboxId, id));
    await store.db.delete(modelCalls).where(eq(modelCalls.mailboxId, id));
    await store.db.delete(mailboxes).where(eq(mailboxes.id, id));
    await store.publish("mailboxes", id);
    await store.publish("inbox", id);
  }, id);
}

async function deleteConversations(store: Store, which: SQL) {
  const ids = store.db.select({ id: conversations.id }).from(conversations).where(which);
  await unindex(
    store,
    await store.db.select({ id: messages.id }).from(messages).where(inArray(messages.conversationId, ids)),
  );
  await store.db.delete(conversations).where(which);
}

/** Call it in the transaction that deletes or rewrites these mails, since no foreign key reaches the search index. */
export function unindex(store: Store, mails: { id: string }[]): Promise<void> {
  const ids = mails.map(({ id }) => id);
  return store.transaction(() => removeFromIndex(store, "messages", ids), DERIVED_ROWS_LOCK);
}
