import { mailboxes } from "#core/mailboxes/schema.ts";
import { belongsTo, index, json, table, text } from "#platform/db/columns.ts";

/** An answer that was proposed as knowledge. It outlasts its draft, so as not to be proposed again, and holds no text. */
export const offeredAnswers = table(
  "offered_answers",
  {
    draftId: text().primaryKey(),
    mailboxId: belongsTo(() => mailboxes).notNull(),
    /** The mails that it was drawn from. */
    messageIds: json<string[]>().notNull(),
    /** A hash of the answer in each language. */
    wordings: json<string[]>().notNull(),
  },
  (answer) => [index("offered_answers_mailbox").on(answer.mailboxId)],
);
