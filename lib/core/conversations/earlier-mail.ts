import { and, eq, ne } from "drizzle-orm";
import { staleDrafts } from "#core/outbox/stale.ts";
import { endRun } from "#core/runs/moves.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";
import { isAbsenceNotice } from "./filing.ts";
import { settleAnswered } from "./other-copies.ts";
import { latestRunOf } from "./rows.ts";
import { conversations, type Message, messages } from "./schema.ts";

type Mailed = Pick<Message, "mailboxId" | "address" | "receivedAt">;

/** Imported mail is taken as answered by a reply to it from any mailbox, or by any later mail from its own to that address. */
export function mayAnswer(sent: Mailed & Pick<Message, "inReplyTo">, mail: Mailed & Pick<Message, "messageId">) {
  if (sent.address !== mail.address) return false;
  if (sent.inReplyTo !== null && sent.inReplyTo === mail.messageId) return true;
  return sent.mailboxId === mail.mailboxId && sent.receivedAt >= mail.receivedAt;
}

/** Stops the work on imported mail that a person took up, where a batch shows that it had an answer after all. */
export async function stopAnsweringEarlierMail(store: Store, rows: Message[]): Promise<void> {
  const sent = rows.filter(({ direction, mail }) => direction === "out" && !isAbsenceNotice(mail));
  if (sent.length === 0) return;
  const { id, mailboxId, conversationId, messageId, address, receivedAt } = messages;
  const addresses = sent.map((row) => row.address);
  const earlier = await store.db
    .select({ mail: { id, mailboxId, conversationId, messageId, address, receivedAt }, conversation: conversations })
    .from(conversations)
    .innerJoin(messages, eq(conversationId, conversations.id))
    .where(and(among(conversations.address, addresses), ne(conversations.unanswered, []), eq(messages.history, true)));
  for (const { mail, conversation } of earlier) {
    const answers = conversation.unanswered.at(-1) === mail.id ? sent.filter((row) => mayAnswer(row, mail)) : [];
    if (answers.some((row) => row.conversationId === conversation.id || row.mailboxId !== mail.mailboxId))
      await settleAnswered(store, mail, ANSWER_FOUND);
    else if (answers.length > 0) {
      // Outside the thread it may be about something else, so a person judges.
      await staleDrafts(store, conversation.id, WRITTEN_TO, { repliesOnly: true });
      const run = await latestRunOf(store, conversation);
      if (run) await endRun(store, run);
      await applyEvent(store, mail, { type: "handed-over", reason: WRITTEN_TO });
    }
  }
}

const ANSWER_FOUND: Problem = {
  code: "stale-answer-found",
  message: "An answer to this mail has turned up among the sent mail.",
  remedy: "Nothing more is needed.",
};
const WRITTEN_TO: Problem = {
  code: "written-to-since",
  message: "Someone has written to them since this mail, in another conversation.",
  remedy: "Read that, then write the reply yourself or close this.",
};
