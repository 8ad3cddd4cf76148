import { eq } from "drizzle-orm";
import { expect } from "vitest";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversations } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";

/** Fails if a draft or a run was changed and its conversation was not told. */
export async function expectPlacesDerived(store) {
  const { id: conversationId, mailboxId, place } = conversations;
  for (const { id } of await store.db.select().from(mailboxes)) {
    const read = () =>
      store.db
        .select({ conversationId, mailboxId, place })
        .from(conversations)
        .where(eq(mailboxId, id))
        .orderBy(conversationId);
    await store.transaction(async () => {
      const stored = await read();
      await applyEvent(store, stored, { type: "draft-changed" });
      expect(stored, "the stored places are the derived ones").toEqual(await read());
    }, id);
  }
}
