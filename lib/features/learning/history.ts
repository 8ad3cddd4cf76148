import { and, eq } from "drizzle-orm";
import { asks, soundsUpset } from "#engine/decision/asking.ts";
import { type Reading, readingOf, sentencesIn } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { isCourtesy } from "./courtesy.ts";
import { EXAMPLES_TOPIC, rowOf } from "./examples.ts";
import type { StepOfFlow } from "./learners.ts";
import { learnedExamples, type Source } from "./schema.ts";
import { ANY_WORDING } from "./wording.ts";

/** An earlier mail and the topic that the owner accepted for it. Null is a one-off, or a topic that was skipped. */
export type PastMail = Omit<Source, "flowId"> & { mail: Mail; category: string | null };

/** Give the oldest first. It replaces what history said of these mails before, and nothing that anybody else said. */
export function teachFromHistory(
  store: Store,
  { flowId, step, categories }: StepOfFlow,
  past: PastMail[],
): Promise<void> {
  const theirs = and(
    and(eq(learnedExamples.flowId, flowId), eq(learnedExamples.step, step)),
    among(
      learnedExamples.messageId,
      past.map(({ messageId }) => messageId),
    ),
  );
  const rows = past.map(({ mail, category, mailboxId, conversationId, messageId, address }) => {
    const source = { flowId, mailboxId, conversationId, messageId, address };
    const row = rowOf(source, { step, categories, mails: [mail] }, readUnaided(mail, category));
    return { ...row, teacher: "history" as const, wording: ANY_WORDING };
  });
  return store.transaction(async () => {
    await store.db.delete(learnedExamples).where(and(theirs, eq(learnedExamples.teacher, "history")));
    const kept = await store.db.select({ messageId: learnedExamples.messageId }).from(learnedExamples).where(theirs);
    const known = new Set(kept.map(({ messageId }) => messageId));
    await store.insertAll(
      learnedExamples,
      rows.filter(({ messageId }) => !known.has(messageId)),
    );
    await store.publish(EXAMPLES_TOPIC);
  }, flowId);
}

/** Nobody has read it for further requests, so it counts as having none only where it asks once, and calmly. */
function readUnaided(mail: Mail, category: string | null): Reading {
  const sentences = sentencesIn([{ ...mail, subject: "" }]);
  const questions = sentences.filter((sentence) => asks(sentence) && !isCourtesy(sentence));
  return { ...readingOf(category), unchecked: questions.length > 1 || soundsUpset(sentences) };
}
