import type { z } from "zod";
import { type Problem, SortroomError } from "../base/errors.ts";
import { STEP_KINDS, stepKind } from "../steps/kinds.ts";
import type { Exit, StepKind } from "../steps/step.ts";
import { type Flow, flowOutline, MOST_STEPS, targetOf } from "./flow.ts";

export interface FlowProblem extends Problem {
  step?: string;
  /** A flow with an error cannot be published. */
  severity: "error" | "warning";
}

export interface CheckedStep {
  kind: StepKind;
  settings: Record<string, unknown>;
  exits: (Exit & { next: string | undefined })[];
}

/** Returns the flow and its steps with their defaults, or throws its first error. */
export function requireValidFlow(input: unknown): { flow: Flow; steps: Map<string, CheckedStep> } {
  const outline = flowOutline.safeParse(input);
  if (!outline.success) {
    const message = `This is not a flow file: ${describe(outline.error)}.`;
    throw new SortroomError("invalid", {
      code: "not-a-flow",
      message,
      remedy: 'A flow has "format": 1, a "name", a "start" and its "steps".',
    });
  }
  const { steps, problems } = checkFlow(outline.data);
  const error = problems.find(({ severity }) => severity === "error");
  if (error) throw new SortroomError("invalid", error);
  return { flow: outline.data, steps };
}

export function checkFlow(flow: Flow): { steps: Map<string, CheckedStep>; problems: FlowProblem[] } {
  const steps = new Map<string, CheckedStep>();
  const problems: FlowProblem[] = [];
  const fail = (step: string | undefined, code: string, message: string, remedy: string) =>
    problems.push({ severity: "error", step, code, message, remedy });

  if (Object.keys(flow.steps).length > MOST_STEPS) {
    fail(undefined, "too-many-steps", `The flow has more than ${MOST_STEPS} steps.`, "Remove some.");
    return { steps, problems };
  }
  if (!Object.hasOwn(flow.steps, flow.start)) {
    fail(
      undefined,
      "unknown-start",
      `The flow starts at "${flow.start}", which does not exist.`,
      'Set "start" to the name of a step.',
    );
  }
  for (const [name, { kind: kindName, ...given }] of Object.entries(flow.steps)) {
    const kind = stepKind(kindName);
    if (!kind) {
      fail(
        name,
        "unknown-kind",
        `"${name}" has the unknown kind "${kindName}".`,
        `Use one of: ${STEP_KINDS.map((known) => known.kind).join(", ")}.`,
      );
      continue;
    }
    const settings = kind.settings.safeParse(given);
    if (!settings.success) {
      fail(
        name,
        "bad-setting",
        `"${name}" has a wrong setting: ${describe(settings.error)}.`,
        "Correct it; docs/steps.md lists each step's settings.",
      );
      continue;
    }
    const exits = kind.exits(settings.data).map((exit) => ({ ...exit, next: targetOf(settings.data, exit) }));
    for (const { next } of exits) {
      if (next === undefined || Object.hasOwn(flow.steps, next)) continue;
      fail(
        name,
        "unknown-step",
        `"${name}" leads to "${next}", which does not exist.`,
        "Connect it to another step, or let the flow end there.",
      );
    }
    steps.set(name, { kind, settings: settings.data, exits });
  }
  return { steps, problems };
}

function describe({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
}
