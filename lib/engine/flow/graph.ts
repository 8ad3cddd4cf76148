import type { Passage } from "#engine/steps/step.ts";
import type { CheckedStep } from "./check.ts";

export function reachableFrom(start: string, steps: Map<string, CheckedStep>): Set<string> {
  const reached = new Set([start]);
  for (const name of reached) for (const next of successors(steps.get(name))) reached.add(next);
  return reached;
}

/** One step of each cycle that holds no wait: the one whose connection leads back. */
export function stepsInCycles(steps: Map<string, CheckedStep>): string[] {
  const closing = new Set<string>();
  const visits = new Map<string, "open" | "done">();
  function visit(name: string) {
    const step = steps.get(name);
    if (visits.has(name) || step?.kind.waits) return;
    visits.set(name, "open");
    for (const next of successors(step)) {
      if (visits.get(next) === "open") closing.add(name);
      else visit(next);
    }
    visits.set(name, "done");
  }
  for (const name of steps.keys()) visit(name);
  return [...closing];
}

export function wayOf(
  trace: { step: string; outcome?: string; detail?: Passage["detail"] }[],
  steps: Map<string, CheckedStep>,
): Passage[] {
  return trace.flatMap(({ step: name, outcome, detail }) => {
    const step = steps.get(name);
    const exit = step?.exits.find((one) => one.outcome === outcome);
    return step && exit ? { kind: step.kind, settings: step.settings, exit, detail } : [];
  });
}

function successors(step: CheckedStep | undefined): string[] {
  return step?.exits.flatMap(({ next }) => next ?? []) ?? [];
}
