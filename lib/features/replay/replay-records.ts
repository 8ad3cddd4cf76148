import { and, eq } from "drizzle-orm";
import type { Message } from "#core/conversations/schema.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { type Reading, readingOf } from "#engine/decision/reading.ts";
import { categoriesOf, withoutLinks } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { rewind } from "#engine/flow/run-state.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import { writesByModel } from "#engine/steps/kinds.ts";
import type { Proposal, Variables } from "#engine/steps/step.ts";
import { evalCases } from "#features/evals/schema.ts";
import { perObject } from "#platform/base/caches.ts";
import { shortHash } from "#platform/base/hash.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { presentNames } from "./renamed-categories.ts";
import type { RecordedAnswer } from "./routes.ts";
import { replayAnswers } from "./schema.ts";

export type Replayed = Pick<Message, "id" | "conversationId" | "mailboxId" | "address" | "receivedAt" | "mail">;

/** By question. */
export type Answers = Map<string, RecordedAnswer>;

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

export async function recordsFor(store: Store, mails: Replayed[]): Promise<Map<string, MailRecord>> {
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

/** What an agent's reply means for the rest of its run. */
export function consequencesOf(reply: Proposal | undefined, { steps }: CompiledFlow) {
  const followUps = reply?.followUps?.flatMap((name) => {
    const step = steps.get(name);
    return step ? { name, settings: questionOf(step, {}) } : [];
  });
  return { coverage: reply?.coverage, followUps };
}

export function followUpsIn({ steps }: CompiledFlow, { followUps = [] }: RecordedAnswer): string[] {
  const handOvers = [...steps].filter(([, { kind }]) => kind.handsOver);
  return followUps.flatMap(({ name, settings }) => {
    const same =
      handOvers.find(([one]) => one === name) ?? handOvers.find(([, step]) => questionOf(step, {}) === settings);
    return same?.[0] ?? [];
  });
}

export function remember(answers: Answers, step: CheckedStep, variables: Variables, answer: RecordedAnswer): void {
  answers.set(questionOf(step, variables), answer);
  const { unnamed } = wording(step);
  const placeOf = (category: string) => String(categoriesOf(step).findIndex(({ name }) => name === category));
  if (unnamed) answers.set(unnamed, withCategories(answer, placeOf));
}

/** The answer to this question, or to one that differs only in the names of its categories. */
export function recall(answers: Answers, step: CheckedStep, variables: Variables): RecordedAnswer | undefined {
  const exact = answers.get(questionOf(step, variables));
  // One that was paid for in a replay is stored under its question alone.
  if (exact) remember(answers, step, variables, exact);
  const unnamed = exact ? undefined : answers.get(wording(step).unnamed ?? "");
  return exact ?? (unnamed && withCategories(unnamed, (place) => categoriesOf(step)[Number(place)]?.name ?? null));
}

/** What a Sort step made of the mail. Format 1 recorded the main request alone. */
export const readingIn = ({ reading, category }: RecordedAnswer) => reading ?? readingOf(category ?? null);

function withCategories(answer: RecordedAnswer, rename: (category: string) => string | null): RecordedAnswer {
  if (answer.outcome === undefined) return answer;
  const reading = readingIn(answer);
  const requests = reading.requests.map((asked) => ({ ...asked, category: asked.category && rename(asked.category) }));
  return sortedInto(
    { ...reading, requests: requests as Reading["requests"] },
    { rung: answer.rung, usage: answer.usage },
  );
}

const wording = perObject((step: CheckedStep) => {
  const { kind, settings } = step;
  const asked = kind.question?.(settings) ?? withoutLinks(step);
  const meanings = categoriesOf(step).map(({ meaning }) => meaning);
  return {
    hash: `${kind.kind} ${shortHash(JSON.stringify(asked))}`,
    unnamed: meanings.length > 0 ? `unnamed ${shortHash(String(meanings))}` : undefined,
    uses: kind.uses?.(settings) ?? [],
  };
});

/** What a look-up notes beside its row changes no answer, and older runs lack it. */
const UNNOTED = { candidates: undefined, confirms: undefined, unowned: undefined };

/** Names what a step asks about a mail. Its own name, its keywords and where it leads are no part of that. */
export function questionOf(step: CheckedStep, variables: Variables): string {
  const { hash, uses } = wording(step);
  const used = uses.map(([name = ""]) => variables[name] && { ...variables[name], ...UNNOTED });
  return uses.length === 0 ? hash : `${hash} ${shortHash(JSON.stringify(used))}`;
}
