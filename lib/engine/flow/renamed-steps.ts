import { perObject } from "#platform/base/caches.ts";
import type { Flow, FlowStep } from "./flow.ts";
import { mapLinks, renameStep } from "./links.ts";
import { outlinesOf } from "./outline.ts";

/**
 * The steps that have a new name in `after`, by their old one. A step is known by its settings and by the step that
 * leads to it: by both if `surely`, and else by either.
 */
export function renamedSteps(before: Flow, after: Flow, { surely = false } = {}): Map<string, string> {
  const onlyIn = (flow: Flow, other: Flow) =>
    new Map(Object.entries(flow.steps).filter(([name]) => !Object.hasOwn(other.steps, name)));
  const [went, came] = [onlyIn(before, after), onlyIn(after, before)];
  const renamed = new Map<string, string>();
  if (went.size === 0 || came.size === 0) return renamed;

  const [oldWays, newWays] = [waysIn(before), waysIn(after)];
  const sameSettings = (from: string, to: string) => settingsOf(went.get(from)) === settingsOf(came.get(to));
  const samePlace = (from: string, to: string) => {
    const [old = [], now = []] = [oldWays.get(from), newWays.get(to)];
    return old.some(({ step, at }) => now.some((way) => way.at === at && way.step === (renamed.get(step) ?? step)));
  };
  const both = (from: string, to: string) => sameSettings(from, to) && samePlace(from, to);

  function pairBy(fits: (from: string, to: string) => boolean): boolean {
    const known = renamed.size;
    for (const [from, { kind }] of went) {
      const to = [...came].find(([name, step]) => step.kind === kind && fits(from, name))?.[0];
      if (to === undefined) continue;
      renamed.set(from, to);
      went.delete(from);
      came.delete(to);
    }
    return renamed.size > known;
  }
  // Each pair tells the place of the steps after it.
  while ((surely ? [both] : [both, samePlace, sameSettings]).some(pairBy));
  return renamed;
}

export function withStepsRenamed(flow: Flow, renamed: Iterable<[string, string]>): Flow {
  return [...renamed].reduce((result, [from, to]) => renameStep(result, from, to), flow);
}

const unlinked = perObject((step: FlowStep) => JSON.stringify(mapLinks(step, () => undefined)));
const settingsOf = (step: FlowStep | undefined) => step && unlinked(step);

/** For each step, the steps that lead to it, and by which of their exits. The start has no name. */
function waysIn(flow: Flow) {
  const ways = [...outlinesOf(flow)].flatMap(([step, { exits }]) =>
    exits.map(({ next, outcome }) => ({ next, step, at: outcome })),
  );
  return Map.groupBy([{ next: flow.start, step: "", at: "" }, ...ways], ({ next }) => next);
}
