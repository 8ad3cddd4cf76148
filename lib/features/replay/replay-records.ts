import { and, eq } from "drizzle-orm";
import type { Message } from "#core/conversations/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { categoriesOf, withoutLinks } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { RecordedAnswer } from "#engine/flow/routes.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import { perSettings } from "#engine/steps/common.ts";
import { writesByModel } from "#engine/steps/kinds.ts";
import type { Variables } from "#engine/steps/step.ts";
import { evalCases } from "#features/evals/schema.ts";
import { shortHash } from "#platform/base/hash.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { presentNames } from "./renamed-categories.ts";
import { replayAnswers } from "./schema.ts";

export type Replayed = Pick<Message, "id" | "conversationId" | "mailboxId" | "address" | "receivedAt" | "mail">;

/** The answers on record about one mail, by question. */
export type Answers = Map<string, RecordedAnswer>;

/** The category that a person chose for each mail that they corrected. Null is "none of these". */
export async function correctionsOf(store: Store, flowId: string, flow: CompiledFlow) {
  const cases = await store.db
    .select({ messageId: evalCases.messageId, expected: evalCases.expected })
    .from(evalCases)
    .where(and(eq(evalCases.flowId, flowId), eq(evalCases.source, "correction")));
  const chosen = cases.map(({ expected }) => expected.category);
  const nameOf = await presentNames(store, { flowId, flow }, chosen);
  return new Map(cases.map(({ messageId, expected }) => [messageId, nameOf(expected.category)]));
}

export async function answersFor(store: Store, mails: Replayed[]): Promise<Map<string, Answers>> {
  const records = new Map<string, Answers>(mails.map(({ id }) => [id, new Map()]));
  const conversationIds = mails.map(({ conversationId }) => conversationId);
  for (const row of await store.db
    .select()
    .from(replayAnswers)
    .where(among(replayAnswers.conversationId, conversationIds)))
    records.get(row.messageId)?.set(row.question, row.answer);

  const past = await store.db
    .select({
      id: runs.id,
      messageId: runs.messageId,
      versionId: runs.flowVersionId,
      state: runs.state,
      halt: runs.halt,
    })
    .from(runs)
    .where(among(runs.conversationId, conversationIds));
  for (const run of past.sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const record = records.get(run.messageId);
    if (!record) continue;
    const { steps } = (await compiledVersion(store, run.versionId)).flow;
    const { trace } = run.state;
    // What came before a wait was about an earlier mail.
    const first = trace.findLastIndex(({ outcome }) => outcome === "answered") + 1;
    const variables: Variables = {};
    for (const [position, { step: name, kind, outcome, rung, category, set, usage }] of trace.entries()) {
      const step = position >= first ? steps.get(name) : undefined;
      const handedOver = outcome === undefined && usage !== undefined && run.halt.type === "person";
      const wasSlow = (rung !== "rule" && rung !== "person") || step?.settings.source === "http";
      if (step && wasSlow && (outcome !== undefined || handedOver)) {
        const drafted = outcome !== undefined && writesByModel({ kind });
        // A redone run repeats the earlier steps without their cost.
        const paid = usage ?? recall(record, step, variables)?.usage;
        remember(record, step, variables, { outcome, rung, category, set, usage: paid, drafted });
      }
      Object.assign(variables, set);
    }
  }
  return records;
}

export function remember(answers: Answers, step: CheckedStep, variables: Variables, answer: RecordedAnswer): void {
  answers.set(questionOf(step, variables), answer);
  const { unnamed } = wording(step);
  const position = categoriesOf(step).findIndex(({ name }) => name === answer.category);
  if (unnamed) answers.set(unnamed, position < 0 ? answer : { ...answer, category: String(position) });
}

/** The answer to this question, or to one that differs only in the names of its categories. */
export function recall(answers: Answers, step: CheckedStep, variables: Variables): RecordedAnswer | undefined {
  const exact = answers.get(questionOf(step, variables));
  // One that was paid for in a replay is stored under its question alone.
  if (exact) remember(answers, step, variables, exact);
  const answer = exact ?? answers.get(wording(step).unnamed ?? "");
  const category = !exact && answer?.category && categoriesOf(step)[Number(answer.category)];
  return category ? { ...answer, ...sortedInto(category.name, {}) } : answer;
}

const wording = perSettings((step: CheckedStep) => {
  const { kind, settings } = step;
  const asked = kind.question?.(settings) ?? withoutLinks(step);
  const meanings = categoriesOf(step).map(({ meaning }) => meaning);
  return {
    hash: `${kind.kind} ${shortHash(JSON.stringify(asked))}`,
    unnamed: meanings.length > 0 ? `unnamed ${shortHash(String(meanings))}` : undefined,
    uses: kind.uses?.(settings) ?? [],
  };
});

/** Names what a step asks about a mail. Its own name, its keywords and where it leads are no part of that. */
export function questionOf(step: CheckedStep, variables: Variables): string {
  const { hash, uses } = wording(step);
  return uses.length === 0 ? hash : `${hash} ${shortHash(JSON.stringify(uses.map(([name = ""]) => variables[name])))}`;
}
