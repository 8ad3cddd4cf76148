import { and, desc, eq, sql } from "drizzle-orm";
import type { Reading } from "#engine/decision/reading.ts";
import type { Question } from "#engine/steps/ports.ts";
import { newId } from "#platform/base/id.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { bearsOut, isSampled, type KeywordRecord, RECORD_LENGTH } from "./keyword-trust.ts";
import { type CheckedBy, keywordChecks, type Source } from "./schema.ts";
import type { Sorting } from "./sortings.ts";

const latest = prepared((db) =>
  db
    .select({ wasRight: keywordChecks.wasRight })
    .from(keywordChecks)
    .where(
      and(
        ...(["flowId", "step", "keyword", "category"] as const).map((name) =>
          eq(keywordChecks[name], sql.placeholder(name)),
        ),
        eq(keywordChecks.onRecord, true),
      ),
    )
    .orderBy(desc(keywordChecks.id))
    .limit(RECORD_LENGTH),
);

/** Empty for a mail with no keyword. */
export async function recordOf(
  store: Store,
  flowId: string,
  { step, keyword }: Pick<Question, "step" | "keyword">,
): Promise<KeywordRecord> {
  return keyword ? (await latest(store, { flowId, step, ...keyword })).map(({ wasRight }) => wasRight) : [];
}

/** The first check of a mail stands, so a repeated job adds nothing and never overrules a person. */
export async function recordModelCheck(store: Store, source: Source, question: Question, reading: Reading) {
  const { step, keyword } = question;
  if (!keyword) return;
  const onRecord = isSampled(await recordOf(store, source.flowId, question), question);
  await store.db
    .insert(keywordChecks)
    .values({ ...source, step, ...keyword, ...outcomeOf("model", keyword, reading), onRecord })
    .onConflictDoNothing();
}

/**
 * What a person did goes on the record if the keyword had decided the mail, or if the check that it replaces was there.
 * A draft that was thrown out comes with no reading.
 */
export async function recordPersonCheck(store: Store, sorting: Sorting, by: CheckedBy, reading?: Reading) {
  const { step, keyword } = sorting.question;
  if (!keyword) return;
  const outcome = outcomeOf(by, keyword, reading);
  await store.db
    .insert(keywordChecks)
    .values({ ...sorting.source, step, ...keyword, ...outcome, onRecord: sorting.byKeyword })
    .onConflictDoUpdate({ target: [keywordChecks.messageId, keywordChecks.flowId, keywordChecks.step], set: outcome });
}

function outcomeOf(checkedBy: CheckedBy, keyword: { category: string }, reading: Reading | undefined) {
  return {
    id: newId(),
    checkedBy,
    wasRight: reading !== undefined && bearsOut(reading, keyword),
    answer: reading?.requests[0].category ?? null,
    createdAt: Date.now(),
  };
}
