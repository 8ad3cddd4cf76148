import { eq, inArray, type SQL } from "drizzle-orm";
import { inSteps } from "#core/conversations/in-steps.ts";
import { conversations, DERIVED_ROWS_LOCK, messages } from "#core/conversations/schema.ts";
import { among } from "#platform/db/query.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { mailboxes } from "./schema.ts";

/** Once it is stored, a mailbox that a crash left half removed does not stay so. */
export const removalJob = defineJob<{ id: string }>("remove-mailbox");

/** For a mailbox of any size: its mail goes a little at a time. Two may do this at once. */
export async function finishRemoval(store: Store, id: string): Promise<void> {
  await inSteps(store, id, undefined, (ids) => deleteConversations(store, among(conversations.id, ids)));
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
