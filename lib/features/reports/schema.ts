import { conversations } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { belongsTo, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";

/** Figures that add up, by name. lib/features/reports/counts.ts lists the names. */
export type Counts = Record<string, number>;
/** By topic, as lib/features/reports/count-topics.ts names it. */
export type TopicCounts = Record<string, Counts>;

/** A day is `2027-01-31` in the mailbox's time zone. The sums hold nobody's data, and outlive the mail. */
export const dailyCounts = table(
  "daily_counts",
  {
    mailboxId: belongsTo(() => mailboxes).notNull(),
    day: text().notNull(),
    counts: json<Counts>().notNull(),
    topics: json<TopicCounts>(),
  },
  (row) => [primaryKey({ columns: [row.mailboxId, row.day] })],
);

/** What each conversation has added to `daily_counts`, so that counting it again adds only the difference. */
export const countedConversations = table("counted_conversations", {
  conversationId: belongsTo(() => conversations).primaryKey(),
  /** The newest message or run that was counted. */
  newest: text().notNull(),
  days: json<Record<string, Counts>>().notNull(),
  topics: json<Record<string, TopicCounts>>(),
});

/** The conversations behind a topic's escalations and changes. */
export const topicExamples = table(
  "topic_examples",
  {
    conversationId: belongsTo(() => conversations).notNull(),
    topic: text().notNull(),
    mark: text().notNull(),
    day: text().notNull(),
  },
  (example) => [
    primaryKey({ columns: [example.conversationId, example.topic, example.mark, example.day] }),
    index("topic_examples_mark").on(example.topic, example.mark, example.day, example.conversationId),
  ],
);

/** Conversations that change, or may yet change, with no new message or run to show for it. */
export const recounts = table(
  "recounts",
  { id: text().primaryKey(), conversationId: belongsTo(() => conversations).notNull(), dueAt: integer().notNull() },
  (recount) => [index("recounts_due").on(recount.dueAt), index("recounts_conversation").on(recount.conversationId)],
);

/** The last id that counting has passed in each of its walks. */
export const countingCursors = table("counting_cursors", { name: text().primaryKey(), after: text().notNull() });
