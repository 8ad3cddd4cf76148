import { identical, isObject, same, valueAt } from "#platform/base/json.ts";
import type { Flow, FlowStep } from "./flow.ts";
import { stepOf } from "./flow.ts";
import { linksOf, renameStep } from "./links.ts";
import { renamedSteps, withStepsRenamed } from "./renamed-steps.ts";

export type Conflict =
  /** Both changed the same setting. The step keeps theirs, and mine is kept beside it as `copy`. */
  | { type: "step"; step: string; copy: string }
  /** One removed a step that the other changed or connected, so it stays. */
  | { type: "kept"; step: string }
  /** Both changed the flow's name or its first step. It keeps theirs; `value` was mine. */
  | { type: "name" | "start"; value: string };

const CLASH = Symbol("clash");

/** Joins two edits of `base`, setting by setting, and loses neither. `author` names my copy of a step that clashes. */
export function mergeFlows(base: Flow, edited: Flow, theirs: Flow, author: string) {
  // A step that one has renamed is still the step that the other has worked on.
  const renamedBy = (one: Flow, other: Flow) =>
    [...renamedSteps(base, one, { surely: true })].filter(([from, to]) => stepOf(other, from) && !stepOf(other, to));
  const renamed = [...renamedBy(edited, theirs), ...renamedBy(theirs, edited)];
  const anew = (flow: Flow) =>
    withStepsRenamed(
      flow,
      renamed.filter(([from]) => stepOf(flow, from)),
    );
  return mergeSteps(anew(base), anew(edited), anew(theirs), author);
}

function mergeSteps(base: Flow, edited: Flow, theirs: Flow, author: string): { flow: Flow; conflicts: Conflict[] } {
  const taken = new Set([base, edited, theirs].flatMap(({ steps }) => Object.keys(steps)));
  const spareName = (step: string) => freeName(`${step.slice(0, 60)} (${author.slice(0, 30)})`, taken);
  let mine = edited;
  // Two new steps that got the same name are two steps, and my connections must follow mine.
  for (const [name, step] of Object.entries(edited.steps)) {
    const other = stepOf(theirs, name);
    if (other && !stepOf(base, name) && !same(step, other)) mine = renameStep(mine, name, spareName(name));
  }

  const conflicts: Conflict[] = [];
  const steps = new Map<string, FlowStep>();
  const order = same(Object.keys(base.steps), Object.keys(theirs.steps)) ? [mine, theirs] : [theirs, mine];
  for (const name of new Set(order.flatMap((flow) => Object.keys(flow.steps)))) {
    const [before, my, their] = [base, mine, theirs].map((flow) => stepOf(flow, name));
    const bothChanged = !same(before, my) && !same(before, their);
    const merged = bothChanged && my?.kind !== their?.kind ? CLASH : mergeValues(before, my, their);
    const step = merged === CLASH ? (their ?? my) : (merged as FlowStep | undefined);
    if (step) steps.set(name, step);
    if (merged !== CLASH) continue;
    if (my && their) {
      const copy = spareName(name);
      steps.set(copy, my);
      conflicts.push({ type: "step", step: name, copy });
    } else conflicts.push({ type: "kept", step: name });
  }

  const [name = "", start = ""] = (["name", "start"] as const).map((type) => {
    const merged = mergeValues(base[type], mine[type], theirs[type]);
    if (typeof merged === "string") return merged;
    conflicts.push({ type, value: mine[type] });
    return theirs[type];
  });

  const needed = new Set([start, ...[...steps.values()].flatMap(linksOf)]);
  for (const target of needed) {
    const removed = steps.has(target) ? undefined : (stepOf(theirs, target) ?? stepOf(mine, target));
    const remover = stepOf(theirs, target) ? mine : theirs;
    // Whoever removed a step and left a connection to it is still at work on that.
    if (!removed || remover.start === target || Object.values(remover.steps).flatMap(linksOf).includes(target))
      continue;
    steps.set(target, removed);
    conflicts.push({ type: "kept", step: target });
    for (const next of linksOf(removed)) needed.add(next);
  }
  return { flow: { ...theirs, name, start, steps: Object.fromEntries(steps) }, conflicts };
}

function mergeValues(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (identical(base, theirs)) return mine;
  if (same(base, mine) || same(mine, theirs)) return theirs;
  if (same(base, theirs)) return mine;
  if (!isObject(mine) || !isObject(theirs)) return CLASH;
  const entries = Object.keys({ ...theirs, ...mine }).map((key) => [
    key,
    mergeValues(valueAt(base, [key]), valueAt(mine, [key]), valueAt(theirs, [key])),
  ]);
  if (entries.some(([, value]) => value === CLASH)) return CLASH;
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
  taken.add(name);
  return name;
}
