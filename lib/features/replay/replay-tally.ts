import type { DryRun } from "#engine/flow/dry-run.ts";
import type { Change } from "#engine/flow/effects.ts";
import { addCalls, type Route, type Side, type Tally } from "#engine/flow/routes.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { shortHash } from "#platform/base/hash.ts";
import { areSame, changesBetween } from "./outlook/changes.ts";
import type { Outlook } from "./outlook/outlook.ts";
import { routeOf } from "./replay-mail.ts";

const MOST_EXAMPLES = 200;
const MOST_DIFFERENCES = 50;
const MOST_CHANGES = 30;
/** A rare difference gets its examples even after a common one has filled the list. */
const FEWEST_EXAMPLES = 3;

interface Compared {
  messageId: string;
  /** The category that a person chose, if one did. */
  expected: string | null | undefined;
  before: Outlook | undefined;
  after: Outlook;
}

export function addToTally(tally: Tally, { messageId, expected, before, after }: Compared): void {
  const route = addToSide(tally.after, after.run);
  const example = { messageId, before: before ? addToSide(tally.before, before.run) : null, after: route };
  const changes = before && changesBetween(before.prospects, after.prospects);
  // With nothing published, every route is new.
  if (!changes || changes.length > 0) addChange(tally, example, changes);
  else if (!areSame(before.prospects, after.prospects)) tally.unsureCount++;
  if (expected !== undefined) checkCorrection(tally, { messageId, expected, after: route }, after.run);
}

function addChange(tally: Tally, example: Tally["changed"][number], changes: Change[] | undefined) {
  const { differences } = tally;
  const id = changes && shortHash(JSON.stringify(changes));
  if (id && differences.length < MOST_DIFFERENCES && !differences.some((one) => one.id === id))
    differences.push({ id, count: 0, changes: changes.slice(0, MOST_CHANGES), allChanges: changes.length });
  const difference = differences.find((one) => one.id === id);
  const isRare = difference !== undefined && difference.count++ < FEWEST_EXAMPLES;
  if (tally.changedCount++ < MOST_EXAMPLES || isRare) tally.changed.push({ ...example, difference: id });
}

function checkCorrection(tally: Tally, wrong: Omit<Tally["wrong"][number], "got">, { state }: DryRun) {
  const sorted = state.trace.filter(sorts);
  const right = sorted.some(({ outcome, category = null }) => outcome !== undefined && category === wrong.expected);
  if (!right && wrong.after.outcome === "unknown" && sorted.at(-1)?.outcome === undefined) return;
  tally.correctionsChecked++;
  if (!right && tally.wrongCount++ < MOST_EXAMPLES) tally.wrong.push({ ...wrong, got: wrong.after.category });
}

function addToSide(side: Side, run: DryRun): Route {
  const route = routeOf(run);
  side.outcomes[route.outcome] = (side.outcomes[route.outcome] ?? 0) + 1;
  if (route.outcome !== "unknown") side.rungs[route.rung]++;
  addCalls(side, run.usage);
  return route;
}
