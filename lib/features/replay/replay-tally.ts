import { explain } from "#engine/decision/explain.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import type { Change } from "#engine/flow/effects.ts";
import { requestsOf } from "#engine/flow/tasks.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { shortHash } from "#platform/base/hash.ts";
import { areSame, changesBetween } from "./outlook/changes.ts";
import type { Outlook } from "./outlook/outlook.ts";
import { knownDecision, routeOf, unaskedAt } from "./replay-mail.ts";
import type { Correction } from "./replay-records.ts";
import { addCalls, type Route, type Side, type Tally } from "./routes.ts";

const MOST_EXAMPLES = 200;
const MOST_DIFFERENCES = 50;
const MOST_CHANGES = 30;
/** A rare difference gets its examples even after a common one has filled the list. */
const FEWEST_EXAMPLES = 3;

interface Compared {
  messageId: string;
  correction: Correction | undefined;
  before: Outlook | undefined;
  after: Outlook;
}

type Rerouted = Tally["differences"][number]["rerouted"];

export function addToTally(tally: Tally, { messageId, correction, before, after }: Compared): void {
  const route = addToSide(tally.after, after.run);
  const example = { messageId, before: before ? addToSide(tally.before, before.run) : null, after: route };
  const changes = before && changesBetween(before.prospects, after.prospects);
  const rerouted = before && reroutedBetween(before.run, after.run);
  // With nothing published, every route is new.
  if (!changes || changes.length > 0 || rerouted) addChange(tally, example, changes, rerouted);
  else if (!areSame(before.prospects, after.prospects)) tally.unsureCount++;
  if (correction) checkCorrection(tally, { messageId, after: route }, correction, after.run);
}

/** Where the agent gave up before and has not been asked again, it is too early to say that the route changes. */
function reroutedBetween(before: DryRun, after: DryRun): Rerouted {
  const [old, fresh] = [knownDecision(before), knownDecision(after)];
  if (!old || !fresh || old.route === fresh.route) return undefined;
  const reachedAgent = [old, fresh].every(({ route, agent }) => route === "agent" || (agent && agent !== "absent"));
  if (reachedAgent && [before, after].some((run) => unaskedAt(run) !== undefined)) return undefined;
  return { before: old.route, after: fresh.route, why: explain(fresh) };
}

function addChange(tally: Tally, example: Tally["changed"][number], changes: Change[] | undefined, rerouted: Rerouted) {
  const { differences } = tally;
  const id = changes && shortHash(JSON.stringify([changes, rerouted]));
  if (id && differences.length < MOST_DIFFERENCES && !differences.some((one) => one.id === id))
    differences.push({ id, count: 0, changes: changes.slice(0, MOST_CHANGES), allChanges: changes.length, rerouted });
  const difference = differences.find((one) => one.id === id);
  const isRare = difference !== undefined && difference.count++ < FEWEST_EXAMPLES;
  if (tally.changedCount++ < MOST_EXAMPLES || isRare) tally.changed.push({ ...example, difference: id });
}

function checkCorrection(tally: Tally, mail: { messageId: string; after: Route }, said: Correction, run: DryRun) {
  const sorted = run.state.trace.filter(sorts);
  const asked = requestsOf(run.state).map(({ category }) => category);
  const picked = sorted.flatMap(({ outcome, category = null }) => (outcome === undefined ? [] : [category]));
  const also = said.also && { expected: said.also, got: asked.toSpliced(Math.max(0, asked.indexOf(said.category)), 1) };
  const right =
    [...picked, ...(said.also?.length ? asked : [])].includes(said.category) &&
    (!also || new Set(also.expected).symmetricDifference(new Set(also.got)).size === 0);
  if (!right && mail.after.outcome === "unknown" && sorted.at(-1)?.outcome === undefined) return;
  tally.correctionsChecked++;
  const got = asked.includes(said.category) ? said.category : mail.after.category;
  if (!right && tally.wrongCount++ < MOST_EXAMPLES) tally.wrong.push({ ...mail, expected: said.category, got, also });
}

function addToSide(side: Side, run: DryRun): Route {
  const route = routeOf(run);
  side.outcomes[route.outcome] = (side.outcomes[route.outcome] ?? 0) + 1;
  if (route.outcome !== "unknown") side.rungs[route.rung]++;
  if (route.route) side.routes = { ...side.routes, [route.route]: (side.routes?.[route.route] ?? 0) + 1 };
  addCalls(side, run.usage);
  return route;
}
