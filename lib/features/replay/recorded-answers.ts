import { type Reading, readingOf } from "#engine/decision/reading.ts";
import { categoriesOf, withoutLinks } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import type { Proposal, Variables } from "#engine/steps/step.ts";
import { perObject } from "#platform/base/caches.ts";
import { shortHash } from "#platform/base/hash.ts";
import type { RecordedAnswer } from "./routes.ts";

// How an answer is filed, so that a step of another version finds it if it asks the same.

/** By question. */
export type Answers = Map<string, RecordedAnswer>;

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
