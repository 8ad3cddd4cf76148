import { messages } from "#core/conversations/schema.ts";
import { belongsTo, boolean, index, integer, table, text, uniqueIndex } from "#platform/db/columns.ts";

export type Teacher = "model" | "person";

/** All that the learned rung knows. Its weights are rebuilt from these rows, so deleting one makes it forget. */
export const learnedExamples = table(
  "learned_examples",
  {
    /** Rows never change: a new answer about the same mail gets a new id. */
    id: text().primaryKey(),
    flowId: text().notNull(),
    step: text().notNull(),
    mailboxId: text().notNull(),
    conversationId: text().notNull(),
    messageId: belongsTo(() => messages).notNull(),
    address: text().notNull(),
    /** Null is "none of these". */
    category: text(),
    teacher: text().$type<Teacher>().notNull(),
    /** A keyword had settled it, so it is not the kind of mail that reaches the learned rung. */
    byKeyword: boolean().notNull(),
    /** Names the step's categories and their descriptions as they then stood. */
    wording: text().notNull(),
    /** Names the description of its own category. */
    meaning: text().notNull(),
    createdAt: integer().notNull(),
    text: text().notNull(),
  },
  (example) => [
    uniqueIndex("learned_examples_message").on(example.messageId, example.flowId, example.step),
    index("learned_examples_step").on(example.flowId, example.step, example.id, example.wording),
    index("learned_examples_conversation").on(example.conversationId),
  ],
);

export type LearnedExample = typeof learnedExamples.$inferSelect;
