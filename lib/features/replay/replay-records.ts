import { and, eq } from "drizzle-orm";
import type { ReceivedMail } from "#core/conversations/received-mail.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { rewind } from "#engine/flow/run-state.ts";
import { writesByModel } from "#engine/steps/kinds.ts";
import { evalCases } from "#features/evals/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Answers, consequencesOf, recall, remember } from "./recorded-answers.ts";
import { presentNames } from "./renamed-categories.ts";
import { replayAnswers } from "./schema.ts";

/** What is on record about one mail. */
export interface MailRecord {
  /** Of models and servers. */
  answers: Answers;
  /** Of the learned rung. They are kept apart, since they cannot stand in for a model that is asked. */
  guesses: Answers;
  /** Those that settled it with no call. */
  keywords: Set<string>;
  /** A model or the learned rung has sorted it, into whichever categories. */
  wasSorted: boolean;
}

/** What a person said that a mail asks for. Null is "none of these". */
export interface Correction {
  category: string | null;
  also: (string | null)[] | undefined;
}

export async function correctionsOf(store: Store, flowId: string, flow: CompiledFlow) {
  const cases = await store.db
    .select({ messageId: evalCases.messageId, expected: evalCases.expected })
    .from(evalCases)
    .where(and(eq(evalCases.flowId, flowId), eq(evalCases.source, "correction")));
  const chosen = cases.flatMap(({ expected }) => [expected.category ?? null, ...(expected.also ?? [])]);
  const nameOf = await presentNames(store, { flowId, flow }, chosen);
  return new Map(
    cases.flatMap(({ messageId, expected: { category, also } }): [string | null, Correction][] =>
      category === undefined ? [] : [[messageId, { category: nameOf(category), also: also?.map(nameOf) }]],
    ),
  );
}

export async function recordsFor(store: Store, mails: ReceivedMail[]): Promise<Map<string, MailRecord>> {
  const records = new Map<string, MailRecord>(
    mails.map(({ id }) => [id, { answers: new Map(), guesses: new Map(), keywords: new Set(), wasSorted: false }]),
  );
  const conversationIds = mails.map(({ conversationId }) => conversationId);
  for (const row of await store.db
    .select()
    .from(replayAnswers)
    .where(among(replayAnswers.conversationId, conversationIds)))
    records.get(row.messageId)?.answers.set(row.question, row.answer);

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
    if (record) addRun(record, run, (await compiledVersion(store, run.versionId)).flow);
  }
  return records;
}

function addRun(record: MailRecord, { state, halt }: Pick<Run, "state" | "halt">, flow: CompiledFlow): void {
  const { trace, tasks = [] } = state;
  // What came before a wait was about an earlier mail.
  const first = trace.findLastIndex(({ outcome }) => outcome === "answered") + 1;
  for (const [
    position,
    { step: name, kind, outcome, rung, category, reading, set, detail, usage },
  ] of trace.entries()) {
    const step = position >= first ? flow.steps.get(name) : undefined;
    if (!step) continue;
    if (rung === "rule" && typeof detail?.keyword === "string" && !reading?.unchecked)
      record.keywords.add(detail.keyword);
    if ((rung === "rule" || rung === "person") && step.settings.source !== "http") continue;

    const ending = tasks.find((task) => task.ending?.at === position + 1)?.ending;
    const stop = ending?.status === "open" ? ending : halt.type === "person" ? halt : undefined;
    if (outcome === undefined && !(stop && usage)) continue;
    const answers = rung === "learned" ? record.guesses : record.answers;
    const { variables } = rewind(state, position);
    record.wasSorted ||= step.kind.sorts === true;
    remember(answers, step, variables, {
      ...{ outcome, rung, category, reading, set },
      // A redone run repeats the earlier steps without their cost.
      usage: usage ?? recall(answers, step, variables)?.usage,
      drafted: outcome !== undefined && writesByModel({ kind }),
      ...(ending?.status === "answered" && consequencesOf(ending.text, flow)),
      lacksData: stop?.problem?.lacksData,
    });
  }
}
