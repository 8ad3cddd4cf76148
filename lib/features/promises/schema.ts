import { drafts } from "#core/outbox/schema.ts";
import type { Day } from "#engine/calendar/days.ts";
import { belongsTo, index, integer, primaryKey, table, text } from "#platform/db/columns.ts";

/**
 * What a person decided about a date in a reply. Offers are worked out when they are read, so sending pays nothing.
 * A row hangs on its draft alone, and so follows it into another conversation, an export or an erasure.
 */
export const promises = table(
  "promises",
  {
    draftId: belongsTo(() => drafts).notNull(),
    /** The date as the reply words it. Empty for a promise that a person added. */
    words: text().notNull(),
    status: text().$type<"open" | "kept" | "declined">().notNull(),
    day: text().$type<Day>().notNull(),
    /** When its conversation is to come back. Null once it has, and unless the promise is open. */
    returnsAt: integer(),
  },
  (promise) => [
    primaryKey({ columns: [promise.draftId, promise.words] }),
    index("promises_status").on(promise.status, promise.day),
  ],
);

export type StoredPromise = typeof promises.$inferSelect;
