import { and, eq, like, not, sql } from "drizzle-orm";
import { conversations, DERIVED_ROWS_LOCK } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { shortHash } from "#platform/base/hash.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { countedConversations, countingCursors, recounts } from "./schema.ts";

/** Has a mailbox counted again once its hours change, so that no figure mixes two calendars. A cursor marks each set. */
export async function recountForNewHours(store: Store): Promise<void> {
  const marks = like(countingCursors.name, "hours %");
  const marked = new Set((await store.db.select().from(countingCursors).where(marks)).map(({ name }) => name));
  const current = (await store.db.select().from(mailboxes)).map(({ id, settings }) => ({
    id,
    name: `hours ${shortHash(JSON.stringify([id, settings.timeZone, settings.businessHours]))}`,
  }));
  const names = current.map(({ name }) => name);
  for (const { id, name } of current.filter((one) => !marked.has(one.name))) {
    await store.transaction(async () => {
      await store.db.delete(countingCursors).where(and(marks, not(among(countingCursors.name, names))));
      const mark = await store.db.insert(countingCursors).values({ name, after: "" }).onConflictDoNothing().returning();
      if (mark.length === 0) return;
      await store.db.insert(recounts).select(
        store.db
          .select({
            id: sql<string>`${conversations.id} || cast(${newId()} as text)`.as("id"),
            conversationId: conversations.id,
            dueAt: sql<number>`0`.as("due_at"),
          })
          .from(countedConversations)
          .innerJoin(conversations, eq(conversations.id, countedConversations.conversationId))
          .where(eq(conversations.mailboxId, id)),
      );
    }, DERIVED_ROWS_LOCK);
  }
}
