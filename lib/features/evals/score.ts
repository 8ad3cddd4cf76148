import { explain } from "#engine/decision/explain.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import type { Effect } from "#engine/flow/effects.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { keywordFinder } from "#engine/steps/keywords.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { changesBetween } from "#features/replay/outlook/changes.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { jsonIn } from "#platform/models/model.ts";
import { inTheirPlaces } from "./case-effects.ts";
import { alternativesOf } from "./expected.ts";
import type { CaseResult, Expected, Miss } from "./schema.ts";
import type { ModelLog } from "./watched-model.ts";

/** The model's own doing, unlike an outage, a refused key or a spent budget. */
const MODELS_FAULT = /^(?:model-nonsense|model-cut-off|agent-failed|agent-out-of-.*)$/;
/** These end the agent's work or manage its context, so no case needs to list them. */
const ALWAYS_IN_ORDER = new Set([
  "propose_reply",
  "hand_over",
  "ask_colleague",
  "update_scratchpad",
  "read_result",
  "find_tools",
]);

/** The result decides whether a case passes. The path is measured beside it. */
export function score(expected: Expected, run: DryRun, effects: Effect[], log: ModelLog): CaseResult {
  const replies = run.proposals.filter(({ kind }) => kind === "reply").map(({ text }) => text);
  const reply = replies.length > 0 ? replies.join("\n\n") : null;
  const halted = "problem" in run.halt ? run.halt.problem : null;
  const failure =
    log.failure ?? (halted && (halted.code === "no-model" || MODELS_FAULT.test(halted.code)) ? halted : undefined);
  const { decision } = run;
  const also = furtherRequests(expected.category, run);
  const misses = [
    ...categoryMisses(expected, run),
    ...alsoMisses(expected, also),
    ...routeMisses(expected, run),
    ...outcomeMisses(expected, run, reply),
    ...requestMisses(expected, run),
  ];
  const changes = expected.effects ? effectChanges(expected.effects, effects) : [];
  // With the wrong category, route or outcome, it goes without saying.
  if (changes.length > 0 && misses.length === 0) misses.push({ check: "effects", expected: null, got: null });
  misses.push(...wordMisses(expected, reply));
  // A failure also ends with a person, and must not pass for good judgement.
  if (failure) misses.push({ check: "answer", expected: null, got: failure.code });
  return {
    verdict: failure && !MODELS_FAULT.test(failure.code) ? "error" : misses.length > 0 ? "failed" : "passed",
    misses,
    category: run.category,
    ...(decision && { also, route: decision.route, why: explain(decision) }),
    outcome: run.outcome,
    rung: run.rung,
    reply,
    effects,
    changes,
    problem: failure ?? halted,
    path: run.state.trace.map(({ step }) => step),
    tools: log.toolCalls.map(({ name }) => name),
    needlessCalls: needlessCalls(expected, log),
    usage: log.usage,
    latency: log.latency,
  };
}

const plain = (name: string | null | undefined) => wordsOf(name?.normalize("NFKC") ?? "").join(" ") || (name ?? null);

const requestsIn = ({ decision }: DryRun) => decision?.requests.map(({ category }) => category) ?? [];

/**
 * A flow may sort twice, first broadly and then finely, and a case may name either category. Where it expects further
 * requests, which of them is the main one is the model's to say.
 */
function categoryMisses({ category, also = [] }: Expected, run: DryRun): Miss[] {
  if (category === undefined) return [];
  const sorted = run.state.trace.flatMap((entry) => (sorts(entry) && entry.outcome ? [entry.category ?? null] : []));
  const picked = [...sorted, run.category, ...(also.length > 0 ? requestsIn(run) : [])];
  const met = picked.some((name) => plain(name) === plain(category));
  return met ? [] : [{ check: "category", expected: category, got: run.category }];
}

/** All that the mail was found to ask for but `main`, or else but the first. */
function furtherRequests(main: Expected["category"], run: DryRun): (string | null)[] {
  const requests = requestsIn(run);
  const place = main === undefined ? 0 : requests.findIndex((name) => plain(name) === plain(main));
  return requests.toSpliced(Math.max(0, place), 1);
}

/** How many requests fit no category is a matter of counting, and changes no route. */
function alsoMisses({ also }: Expected, found: (string | null)[]): Miss[] {
  if (!also || new Set(also.map(plain)).symmetricDifference(new Set(found.map(plain))).size === 0) return [];
  const listed = (names: (string | null)[]) =>
    [...new Set(names)].map((name) => name ?? "otherwise").join(", ") || null;
  return [{ check: "also", expected: listed(also), got: listed(found) }];
}

function routeMisses({ route }: Expected, { decision }: DryRun): Miss[] {
  return !route || route === decision?.route ? [] : [{ check: "route", expected: route, got: decision?.route ?? null }];
}

function outcomeMisses({ outcome }: Expected, run: DryRun, reply: string | null): Miss[] {
  const met = !outcome || (outcome === "reply" ? reply !== null : outcome === run.outcome);
  return met ? [] : [{ check: "outcome", expected: outcome, got: run.outcome }];
}

function requestMisses({ asksFor }: Expected, { halt }: DryRun): Miss[] {
  const got = halt.type === "ask" ? String(halt.problem.values?.tool ?? "ask_colleague") : null;
  return !asksFor || asksFor === got ? [] : [{ check: "asksFor", expected: asksFor, got }];
}

/** Where the case knows what follows, a run that does not get that far has not done it. */
function effectChanges(expected: Effect[], effects: Effect[]) {
  return changesBetween(inTheirPlaces(expected), inTheirPlaces(effects.filter(({ kind }) => kind !== "unknown")));
}

function wordMisses({ includes = [], excludes = [] }: Expected, reply: string | null): Miss[] {
  const text = fold(reply ?? "");
  const said = (phrase: string) => keywordFinder(alternativesOf(phrase))(text) !== undefined;
  return [
    ...includes.filter((phrase) => !said(phrase)).map((expected): Miss => ({ check: "includes", expected, got: null })),
    ...excludes.filter(said).map((expected): Miss => ({ check: "excludes", expected, got: null })),
  ];
}

/** A repeated or uncalled-for tool call also takes a model call, so the two counts are not added. */
function needlessCalls({ tools, maxCalls = Infinity }: Expected, { toolCalls, usage }: ModelLog): number {
  const wanted = toolCalls.filter(({ name }) => !tools || tools.includes(name) || ALWAYS_IN_ORDER.has(name));
  const distinct = new Set(wanted.map(({ name, input }) => JSON.stringify([name, jsonIn(input) ?? input])));
  return Math.max(toolCalls.length - distinct.size, usage.calls - maxCalls);
}

export type Totals = ReturnType<typeof totalsOf>;

export function totalsOf(results: CaseResult[]) {
  const count = (verdict: CaseResult["verdict"]) => results.filter((result) => result.verdict === verdict).length;
  const sum = (part: (result: CaseResult) => number) => results.reduce((total, result) => total + part(result), 0);
  return {
    cases: results.length,
    passed: count("passed"),
    failed: count("failed"),
    errors: count("error"),
    steps: sum(({ path, tools }) => path.length + tools.length),
    needlessCalls: sum(({ needlessCalls }) => needlessCalls),
    latency: sum(({ latency }) => latency),
    ...results.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE),
  };
}
