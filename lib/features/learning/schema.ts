import { messages } from "#core/conversations/schema.ts";
import type { Reading } from "#engine/decision/reading.ts";
import { belongsTo, boolean, bytes, index, integer, json, table, text, uniqueIndex } from "#platform/db/columns.ts";

export type Teacher = "model" | "person" | "history";

/** Which mail an answer is about. */
const source = () => ({
  flowId: text().notNull(),
  step: text().notNull(),
  mailboxId: text().notNull(),
  conversationId: text().notNull(),
  messageId: belongsTo(() => messages).notNull(),
  address: text().notNull(),
});

export type Source = Pick<LearnedExample, "flowId" | "mailboxId" | "conversationId" | "messageId" | "address">;

/** All that the learned rung knows. Its weights are rebuilt from these rows, so deleting one makes it forget. */
export const learnedExamples = table(
  "learned_examples",
  {
    /** Rows never change, but for their vector: a new answer about the same mail gets a new id. */
    id: text().primaryKey(),
    ...source(),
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
    /** All that it asks for, and how. Null where only the category is known. */
    reading: json<Reading>(),
    /** The name of the encoder that made `vector`. */
    encoder: text(),
    vector: bytes(),
  },
  (example) => [
    uniqueIndex("learned_examples_message").on(example.messageId, example.flowId, example.step),
    index("learned_examples_step").on(example.flowId, example.step, example.id, example.wording),
    index("learned_examples_conversation").on(example.conversationId),
  ],
);

export type LearnedExample = typeof learnedExamples.$inferSelect;

export type CheckedBy = "model" | "approved" | "corrected" | "rewritten" | "rejected";

/** Whether the keyword in a mail pointed to something that the mail asked for. */
export const keywordChecks = table(
  "keyword_checks",
  {
    id: text().primaryKey(),
    ...source(),
    keyword: text().notNull(),
    /** The keyword's own. */
    category: text().notNull(),
    checkedBy: text().$type<CheckedBy>().notNull(),
    wasRight: boolean().notNull(),
    /** The mail's main category. Null is "none of these", or that its draft was thrown out with none named. */
    answer: text(),
    /** It counts towards the keyword's standing. */
    onRecord: boolean().notNull(),
    createdAt: integer().notNull(),
  },
  (check) => [
    uniqueIndex("keyword_checks_message").on(check.messageId, check.flowId, check.step),
    index("keyword_checks_keyword").on(check.flowId, check.step, check.keyword, check.id),
    index("keyword_checks_conversation").on(check.conversationId),
  ],
);
