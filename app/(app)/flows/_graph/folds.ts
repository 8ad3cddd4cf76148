import type { Flow } from "#engine/flow/flow.ts";
import { exitsOf, stepNamed } from "./exits.ts";

/** The steps that begin a branch: one exit of a fork leads there, and nothing else. A fold is known by that step. */
export function branchHeads(flow: Flow): Set<string> {
  const exits = Object.values(flow.steps).flatMap(exitsOf);
  const ways = Map.groupBy(exits, ({ next }) => next);
  const isHead = (name: string) => name !== flow.start && ways.get(name)?.length === 1 && ways.get(name)?.[0]?.label;
  return new Set(Object.keys(flow.steps).filter(isHead));
}

/**
 * What each folded branch hides: the steps that can be reached only through a fold. A branch that holds a step that
 * is `wanted` stays open.
 */
export function foldsOf(flow: Flow, folded: string[], wanted: string[] = []): Map<string, string[]> {
  if (folded.length === 0) return new Map();
  const heads = branchHeads(flow).intersection(new Set(folded));
  const reached = reach(flow, [flow.start], new Set());
  const loose = Object.keys(flow.steps).filter((name) => !reached.has(name));
  const behindFolds = reach(flow, [...heads], new Set());
  const shown = reach(flow, [flow.start, ...loose.filter((name) => !behindFolds.has(name))], heads);
  const folds = new Map([...heads].map((head) => [head, [...reach(flow, [head], shown)]]));
  const opened = [...folds].find(([, steps]) => steps.some((name) => wanted.includes(name)))?.[0];
  return opened === undefined
    ? folds
    : foldsOf(
        flow,
        [...heads].filter((head) => head !== opened),
        wanted,
      );
}

function reach(flow: Flow, starts: string[], barred: Set<string>): Set<string> {
  const reached = new Set(starts);
  for (const name of reached)
    for (const { next } of exitsOf(stepNamed(flow, name)))
      if (next !== undefined && stepNamed(flow, next) && !barred.has(next)) reached.add(next);
  return reached;
}
