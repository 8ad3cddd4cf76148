import { type Flow, type FlowStep, NAME_AND_START } from "#engine/flow/flow.ts";
import { reachableFrom } from "#engine/flow/graph.ts";
import { isHandOver } from "#engine/flow/hand-over.ts";
import { mapLinks } from "#engine/flow/links.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { freeName, withValue } from "#engine/flow/settings.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { StepKind } from "#engine/steps/step.ts";
import type { Say } from "#platform/base/phrase.ts";
import { type ExitRef, exitAt, exitsOf, onwardExit, stepNamed } from "./exits.ts";

/** Points an exit at a step. Without one the exit is left open. */
export function connect(flow: Flow, from: ExitRef, target: string | undefined): Flow {
  const exit = exitAt(flow, from);
  if (!exit || exit.next === target) return flow;
  if (from.step === null) return { ...flow, start: target ?? "" };
  return withValue(flow, ["steps", from.step, ...exit.path], target);
}

/** Some steps and the one they begin with: a new step, or what was copied. */
export type Fragment = Pick<Flow, "start" | "steps">;

export function newStep({ kind, title, starting }: Pick<StepKind, "kind" | "title" | "starting">, say: Say): Fragment {
  return { start: say(title), steps: { [say(title)]: { kind, ...starting?.(say) } } };
}

/** Puts steps into a connection, under names that are free. What the exit led to comes after them. */
export function insertSteps(flow: Flow, at: ExitRef | undefined, fragment: Fragment): { flow: Flow; names: string[] } {
  const taken = Object.keys(flow.steps);
  const renamed = new Map<string, string>();
  for (const name of Object.keys(fragment.steps)) renamed.set(name, freeName(name, [...taken, ...renamed.values()]));
  const added = Object.entries(fragment.steps).map(([name, step]) => [
    renamed.get(name),
    mapLinks(step, (next) => renamed.get(next)),
  ]);
  const grown = { ...flow, steps: { ...flow.steps, ...Object.fromEntries(added) } };
  const first = renamed.get(fragment.start);
  return { flow: at && first ? splice(grown, at, first) : grown, names: [...renamed.values()] };
}

function splice(flow: Flow, at: ExitRef, first: string): Flow {
  const after = exitAt(flow, at)?.next;
  const chain = new Set([first]);
  for (const name of chain) {
    const exit = continuation(stepNamed(flow, name));
    if (exit?.next !== undefined) chain.add(exit.next);
    else if (exit) return connect(connect(flow, at, first), { step: name, outcome: exit.outcome }, after);
  }
  // Its branch ends with a person, so what followed gets the mail that the branch does not take.
  const rest = exitAt(flow, { step: first, outcome: "otherwise" });
  const placed = connect(flow, at, first);
  return rest && rest.next === undefined ? connect(placed, { step: first, outcome: rest.outcome }, after) : placed;
}

/** The onward exit, unless the step is connected only by another. */
function continuation(step: FlowStep | undefined) {
  const onward = onwardExit(step);
  return [onward, ...exitsOf(step)].find((exit) => exit?.next !== undefined) ?? onward;
}

/** What led to a removed step now leads to what followed it. */
export function removeSteps(flow: Flow, names: string[]): Flow {
  return names.reduce((rest, name) => {
    const bypassed = bypass(rest, name, successorOf(rest, name));
    return withValue(bypassed, ["steps", name], undefined);
  }, flow);
}

/** A side branch stands in for a removed fork only if it cannot close the other branches' mail unanswered. */
function successorOf(flow: Flow, name: string): string | undefined {
  const step = stepNamed(flow, name);
  const mayClose = (next: string) =>
    [...reachableFrom(next, outlinesOf(flow))].some((one) => stepKind(stepNamed(flow, one)?.kind)?.closes);
  const branches = exitsOf(step).flatMap(({ next }) => next ?? []);
  return onwardExit(step)?.next ?? branches.find((next) => !isHandOver(stepNamed(flow, next)) && !mayClose(next));
}

function bypass(flow: Flow, name: string, after: string | undefined): Flow {
  const healed = (owner: string | null) => (after === owner || after === name ? undefined : after);
  const steps = Object.entries(flow.steps).map(([owner, step]) => [
    owner,
    mapLinks(step, (next) => (next === name ? healed(owner) : next)),
  ]);
  return { ...flow, start: flow.start === name ? (healed(null) ?? "") : flow.start, steps: Object.fromEntries(steps) };
}

/** Takes a step out of its place and puts it into another connection. Its side branches come along. */
export function moveStep(flow: Flow, name: string, to: ExitRef): Flow {
  if (to.step === name || exitAt(flow, to)?.next === name) return flow;
  const onward = onwardExit(stepNamed(flow, name));
  const lifted = bypass(flow, name, onward?.next);
  const placed = connect(lifted, to, name);
  const moved = onward ? connect(placed, { step: name, outcome: onward.outcome }, exitAt(lifted, to)?.next) : placed;
  // Dropped into one of its own side branches, it would be cut off from all mail.
  return isReached(flow, name) && !isReached(moved, name) ? flow : moved;
}

function isReached(flow: Flow, name: string): boolean {
  return reachableFrom(flow.start, outlinesOf(flow)).has(name);
}

/** It begins with the step that none of the others leads to. */
export function copySteps(flow: Flow, names: string[]): Fragment {
  const steps = Object.entries(flow.steps).filter(([name]) => names.includes(name));
  const followers = new Set(steps.flatMap(([, step]) => exitsOf(step).map(({ next }) => next)));
  return { start: names.find((name) => !followers.has(name)) ?? names[0] ?? "", steps: Object.fromEntries(steps) };
}

/** Puts these steps back as they are in `earlier`, and leaves all others alone. */
export function restoreSteps(flow: Flow, names: string[], earlier: Flow | undefined): Flow {
  const added = names.filter((name) => name !== NAME_AND_START && (!earlier || !stepNamed(earlier, name)));
  const restored = Object.entries(earlier?.steps ?? {}).filter(([name]) => names.includes(name));
  const rest = removeSteps(flow, added);
  const start =
    earlier && names.includes(earlier.start) && !stepNamed(flow, earlier.start) ? earlier.start : rest.start;
  const outline = earlier && names.includes(NAME_AND_START) ? { name: earlier.name, start: earlier.start } : { start };
  return { ...rest, ...outline, steps: { ...rest.steps, ...Object.fromEntries(restored) } };
}
