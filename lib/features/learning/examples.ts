import { and, eq, sql } from "drizzle-orm";
import type { Reading } from "#engine/decision/reading.ts";
import type { Question } from "#engine/steps/ports.ts";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { packVector } from "#platform/encoder/vectors.ts";
import { recordModelCheck, recordPersonCheck } from "./keyword-checks.ts";
import { learnableText } from "./reading.ts";
import { type LearnedExample, learnedExamples, type Source } from "./schema.ts";
import type { Sorting } from "./sortings.ts";
import { Wording } from "./wording.ts";

/** Published with the id of each example that comes or goes. */
export const EXAMPLES_TOPIC = "examples";

/** The first answer about a mail stands, so a repeated job adds nothing and never overrules a person. */
export async function recordModelAnswer(store: Store, source: Source, question: Question, reading: Reading) {
  const row = rowOf(source, question, reading);
  await store.db.insert(learnedExamples).values(row).onConflictDoNothing();
  await recordModelCheck(store, source, question, reading);
  await store.publish(EXAMPLES_TOPIC, row.id);
}

/**
 * A correction replaces any earlier answer about the mail; an approval replaces only the model's. A reading that is
 * `unchecked` teaches its main category, and nothing about what else the mail asks for.
 */
export function recordPersonAnswer(
  store: Store,
  sorting: Sorting,
  { reading, how }: { reading: Reading; how: "corrected" | "approved" },
): Promise<void> {
  const { source, question, byKeyword } = sorting;
  const { messageId, flowId, step } = learnedExamples;
  return store.transaction(async () => {
    const [earlier] = await store.db
      .select()
      .from(learnedExamples)
      .where(and(eq(messageId, source.messageId), eq(flowId, source.flowId), eq(step, question.step)));
    const fresh = rowOf(source, question, reading);
    const answerIn = ({ category, reading }: LearnedExample) => JSON.stringify([category, reading]);
    if (earlier?.teacher === "person" && (how === "approved" || answerIn(earlier) === answerIn(fresh))) return;
    // The earlier row has the text of all the mails that were unanswered at the time.
    const row = { ...fresh, teacher: "person" as const, byKeyword, text: earlier?.text ?? fresh.text };
    await store.db
      .insert(learnedExamples)
      .values(row)
      .onConflictDoUpdate({ target: [messageId, flowId, step], set: row });
    await recordPersonCheck(store, sorting, how, reading);
    for (const id of earlier ? [earlier.id, row.id] : [row.id]) await store.publish(EXAMPLES_TOPIC, id);
  }, source.mailboxId);
}

export async function saveVector(store: Store, id: string, encoder: Encoder, vector: Float32Array): Promise<void> {
  await store.db
    .update(learnedExamples)
    .set({ encoder: encoder.name, vector: packVector(vector) })
    .where(eq(learnedExamples.id, id));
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

export function rowOf(
  source: Source,
  { step, categories, mails }: Omit<Question, "care">,
  reading: Reading,
): LearnedExample {
  const { requests, upset, urgent, unchecked } = reading;
  const [{ category }] = requests;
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
    reading: unchecked ? null : { requests, upset, urgent },
    encoder: null,
    vector: null,
  };
}
