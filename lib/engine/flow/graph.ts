import type { Passage } from "#engine/steps/step.ts";
import type { CheckedStep, StepExit } from "./check.ts";

export function reachableFrom(start: string, steps: Map<string, CheckedStep>): Set<string> {
  const reached = new Set([start]);
  for (const name of reached) for (const next of successors(steps.get(name))) reached.add(next);
  return reached;
}

/** The steps that can be reached by the exits that `follows` lets through. */
export function stepsFrom(
  starts: (string | undefined)[],
  steps: Map<string, CheckedStep>,
  follows: (exit: StepExit, from: CheckedStep) => boolean = () => true,
): Map<string, CheckedStep> {
  const reached = new Map<string, CheckedStep>();
  const reach = (name = "") => {
    const step = steps.get(name);
    if (step) reached.set(name, step);
  };
  for (const start of starts) reach(start);
  for (const step of reached.values()) for (const exit of step.exits) if (follows(exit, step)) reach(exit.next);
  return reached;
}

/** The people's steps that a reply leads on to, which make it a mere acknowledgement. `start` is the step after it. */
export function followUpsFrom(start: string | undefined, steps: Map<string, CheckedStep>): string[] {
  return [...stepsFrom([start], steps, ({ newMail }) => !newMail)].flatMap(([name, { kind, settings }]) =>
    kind.handsOver && !settings.unlessAnswered ? name : [],
  );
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

export const categoriesOf = ({ exits }: CheckedStep) => exits.flatMap(({ category }) => category ?? []);
