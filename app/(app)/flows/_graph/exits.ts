import type { CheckedStep } from "../../../../lib/flow/check.ts";
import { type Flow, type FlowStep, targetOf } from "../../../../lib/flow/flow.ts";
import { formOf } from "../../../../lib/steps/form.ts";
import { stepKind } from "../../../../lib/steps/kinds.ts";
import { withDefaults } from "./values.ts";

/** One way out of a step. A null step is the flow's start. */
export interface ExitRef {
  step: string | null;
  outcome: string;
}

export type StepExit = CheckedStep["exits"][number];

export const START: ExitRef = { step: null, outcome: "next" };

const outlines = new WeakMap<FlowStep, CheckedStep | undefined>();

/** A step as the engine would see it, even while a setting is half typed, so that its branches stay on the canvas. */
export function outlineOf(step: FlowStep): CheckedStep | undefined {
  if (!outlines.has(step)) outlines.set(step, readLeniently(step));
  return outlines.get(step);
}

function readLeniently(step: FlowStep): CheckedStep | undefined {
  const kind = stepKind(step.kind);
  if (!kind) return undefined;
  const settings = withDefaults(formOf(kind), step);
  try {
    kind.provides?.(settings);
    return { kind, settings, exits: kind.exits(settings).map((exit) => ({ ...exit, next: targetOf(step, exit) })) };
  } catch {
    // No form makes settings this wrong, but an assistant can. The card then shows the check's problem.
    return undefined;
  }
}

export function outlinesOf({ steps }: Flow): Map<string, CheckedStep> {
  return new Map(
    Object.entries(steps).flatMap(([name, step]) => {
      const outline = outlineOf(step);
      return outline ? [[name, outline]] : [];
    }),
  );
}

export function stepNamed(flow: Flow, name: string | null | undefined): FlowStep | undefined {
  return typeof name === "string" && Object.hasOwn(flow.steps, name) ? flow.steps[name] : undefined;
}

export function exitsOf(step: FlowStep | undefined): StepExit[] {
  return (step && outlineOf(step)?.exits) ?? [];
}

/** The exit that carries on what was there before the step was put in. */
export function onwardExit(step: FlowStep | undefined): StepExit | undefined {
  const exits = exitsOf(step);
  return exits.find(({ outcome }) => outcome === "otherwise") ?? exits[0];
}

export function exitAt(flow: Flow, { step, outcome }: ExitRef): StepExit | undefined {
  if (step === null) return { outcome, path: ["start"], next: flow.start || undefined };
  return exitsOf(stepNamed(flow, step)).find((exit) => exit.outcome === outcome);
}
