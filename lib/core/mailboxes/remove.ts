import { eq, inArray } from "drizzle-orm";
import { messages, unindexedMessages } from "#core/conversations/schema.ts";
import { deleteEverywhere } from "#platform/db/delete-everywhere.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { mailboxes } from "./schema.ts";

/** Deletes all that Sortroom holds of a mailbox. The mail server is not touched. */
export function deleteMailbox(store: Store, id: string): Promise<void> {
  return store.transaction(async () => {
    const itsMessages = store.db.select({ id: messages.id }).from(messages).where(eq(messages.mailboxId, id));
    await removeFromIndex(
      store,
      "messages",
      (await itsMessages).map((message) => message.id),
    );
    await store.db.delete(unindexedMessages).where(inArray(unindexedMessages.id, itsMessages));
    await deleteEverywhere(store, "draft_id", "select id from drafts where mailbox_id = ?", id);
    await deleteEverywhere(store, "conversation_id", "select id from conversations where mailbox_id = ?", id);
    await deleteEverywhere(store, "mailbox_id", "?", id);
    await store.db.delete(mailboxes).where(eq(mailboxes.id, id));
    await store.publish("mailboxes", id);
    await store.publish("inbox", id);
  }, id);
}
