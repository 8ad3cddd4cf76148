import { eq } from "drizzle-orm";
import { DERIVED_ROWS_LOCK, messages } from "#core/conversations/schema.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { mailboxes } from "./schema.ts";

/** Deletes all that Sortroom holds of a mailbox. The mail server is not touched. */
export function deleteMailbox(store: Store, id: string): Promise<void> {
  return store.transaction(async () => {
    const own = await store.db.select({ id: messages.id }).from(messages).where(eq(messages.mailboxId, id));
    await unindex(store, own);
    await store.db.delete(modelCalls).where(eq(modelCalls.mailboxId, id));
    await store.db.delete(mailboxes).where(eq(mailboxes.id, id));
    await store.publish("mailboxes", id);
    await store.publish("inbox", id);
  }, id);
}

/** Call it in the transaction that deletes or rewrites these mails, since no foreign key reaches the search index. */
export function unindex(store: Store, mails: { id: string }[]): Promise<void> {
  const ids = mails.map(({ id }) => id);
  return store.transaction(() => removeFromIndex(store, "messages", ids), DERIVED_ROWS_LOCK);
}
