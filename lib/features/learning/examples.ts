import { and, eq, sql } from "drizzle-orm";
import type { Question } from "#engine/steps/ports.ts";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { learnableText } from "./reading.ts";
import { type LearnedExample, learnedExamples } from "./schema.ts";
import { Wording } from "./wording.ts";

/** Published with the id of each example that comes or goes. */
export const EXAMPLES_TOPIC = "examples";

/** Which mail an answer is about. */
export type Source = Pick<LearnedExample, "flowId" | "mailboxId" | "conversationId" | "messageId" | "address">;

/** The first answer about a mail stands, so a repeated job adds nothing and never overrules a person. */
export async function recordModelAnswer(store: Store, source: Source, question: Question, category: string | null) {
  const row = rowOf(source, question, category);
  await store.db.insert(learnedExamples).values(row).onConflictDoNothing();
  await store.publish(EXAMPLES_TOPIC, row.id);
}

/** A correction replaces any earlier answer about the mail; an approval replaces only the model's. */
export function recordPersonAnswer(
  store: Store,
  source: Source,
  question: Question,
  { category, how, byKeyword }: { category: string | null; how: "corrected" | "approved"; byKeyword: boolean },
): Promise<void> {
  const { messageId, flowId, step } = learnedExamples;
  return store.transaction(async () => {
    const [earlier] = await store.db
      .select()
      .from(learnedExamples)
      .where(and(eq(messageId, source.messageId), eq(flowId, source.flowId), eq(step, question.step)));
    if (earlier?.teacher === "person" && (how === "approved" || earlier.category === category)) return;
    const fresh = rowOf(source, question, category);
    // The earlier row has the text of all the mails that were unanswered at the time.
    const row = { ...fresh, teacher: "person" as const, byKeyword, text: earlier?.text ?? fresh.text };
    await store.db
      .insert(learnedExamples)
      .values(row)
      .onConflictDoUpdate({ target: [messageId, flowId, step], set: row });
    for (const id of earlier ? [earlier.id, row.id] : [row.id]) await store.publish(EXAMPLES_TOPIC, id);
  }, source.mailboxId);
}

export async function deleteExamples(store: Store, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await store.db.delete(learnedExamples).where(among(learnedExamples.id, ids));
  for (const id of ids) await store.publish(EXAMPLES_TOPIC, id);
}

const byIds = prepared((db) =>
  db
    .select()
    .from(learnedExamples)
    .where(among(learnedExamples.id, sql.placeholder("ids")))
    .orderBy(learnedExamples.id),
);

/** Oldest first. */
export function examplesById(store: Store, ids: string[]): Promise<LearnedExample[]> {
  return byIds(store, { ids: JSON.stringify(ids) });
}

/** Oldest first, and read from the index alone. */
export function examplesOfStep(store: Store, flowId: string, step: string) {
  return store.db
    .select({ id: learnedExamples.id, wording: learnedExamples.wording })
    .from(learnedExamples)
    .where(and(eq(learnedExamples.flowId, flowId), eq(learnedExamples.step, step)))
    .orderBy(learnedExamples.id);
}

function rowOf(source: Source, { step, categories, mails }: Question, category: string | null): LearnedExample {
  const wording = new Wording(categories);
  return {
    ...source,
    id: newId(),
    step,
    category,
    teacher: "model",
    byKeyword: false,
    wording: wording.key,
    meaning: wording.meaningOf(category),
    createdAt: Date.now(),
    text: learnableText(mails),
  };
}
