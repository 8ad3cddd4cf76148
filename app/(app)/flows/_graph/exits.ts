import type { CheckedStep, FlowProblem, StepExit } from "#engine/flow/check.ts";
import type { Flow, FlowStep } from "#engine/flow/flow.ts";
import { stepOf } from "#engine/flow/flow.ts";
import { stepsFrom } from "#engine/flow/graph.ts";
import { outlineOf, outlinesOf } from "#engine/flow/outline.ts";
import { wayToAgent } from "#engine/flow/take-over.ts";
import { goesBackAtEnds } from "#engine/flow/unanswered.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { same } from "#platform/base/json.ts";

/** One way out of a step. A null step is the flow's start. */
export interface ExitRef {
  step: string | null;
  outcome: string;
}

export const START: ExitRef = { step: null, outcome: "next" };

export function stepNamed(flow: Flow, name: string | null | undefined): FlowStep | undefined {
  return typeof name === "string" ? stepOf(flow, name) : undefined;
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

export type Ending = "ends" | "goesBack" | "toPerson" | "toAgent" | "unanswered";

/** The steps whose mail the agent takes over when a value or a row is lacking. */
export function backedByAgent(steps: Map<string, CheckedStep>): Set<string> {
  return new Set(stepsFrom([...wayToAgent(steps).from.keys()], steps).keys());
}

/** What becomes of mail at an exit that leads nowhere. */
export function endingOf(
  flow: Flow,
  step: string,
  exit: StepExit,
  problems: FlowProblem[],
  backed: Set<string>,
): Ending {
  if (exit.route === "agent" || (exit.unconnected?.lacksData && backed.has(step))) return "toAgent";
  if (exit.unconnected || exit.route === "person") return "toPerson";
  if (stepKind(stepNamed(flow, flow.start)?.kind)?.border && goesBackAtEnds(flow.start, outlinesOf(flow)))
    return "goesBack";
  const open = problems.some((one) => one.code === "ends-unanswered" && one.step === step && same(one.path, exit.path));
  return open ? "unanswered" : "ends";
}
