import type { z } from "zod";
import { SortroomError } from "../base/errors.ts";
import { faultInCzech } from "../steps/faults.ts";
import { fieldAt, formOf } from "../steps/form.ts";
import { STEP_KINDS, stepKind } from "../steps/kinds.ts";
import type { Exit, StepKind } from "../steps/step.ts";
import { valueAt } from "../steps/variables.ts";
import { type Resources, resourceProblems } from "./check-resources.ts";
import { variableProblems } from "./check-variables.ts";
import { type Flow, type FlowStep, flowOutline, MOST_STEPS, targetOf } from "./flow.ts";
import { reachableFrom, stepsInCycles } from "./graph.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";
import { unansweredProblems } from "./unanswered.ts";

export type { FlowProblem, Resources };

export type StepExit = Exit & { next: string | undefined };

export interface CheckedStep {
  kind: StepKind;
  settings: Record<string, unknown>;
  exits: StepExit[];
}

/** Returns the flow and its steps with their defaults, or throws its first error. */
export function requireValidFlow(
  input: unknown,
  resources?: Resources,
): { flow: Flow; steps: Map<string, CheckedStep>; warnings: FlowProblem[] } {
  const flow = requireOutline(input);
  const { steps, problems } = checkFlow(flow, resources);
  const error = problems.find(({ severity }) => severity === "error");
  if (error) throw new SortroomError("invalid", error);
  return { flow, steps, warnings: problems };
}

export function requireOutline(input: unknown): Flow {
  const outline = flowOutline.safeParse(input);
  if (outline.success) return outline.data;
  const [issue] = outline.error.issues;
  const detail = [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
  throw new SortroomError("invalid", {
    code: "not-a-flow",
    message: `This is not a flow file: ${detail}.`,
    remedy: 'A flow has "format": 1, a "name", a "start" and its "steps".',
    values: { detail },
  });
}

/** `steps` holds those whose settings are valid. With `resources` it also tells what the installation lacks. */
export function checkFlow(
  flow: Flow,
  resources?: Resources,
): { steps: Map<string, CheckedStep>; problems: FlowProblem[] } {
  const steps = new Map<string, CheckedStep>();
  const names = Object.keys(flow.steps);
  if (names.length === 0) return { steps, problems: [flowProblem("no-steps")] };
  if (names.length > MOST_STEPS)
    return { steps, problems: [flowProblem("too-many-steps", undefined, { limit: MOST_STEPS })] };

  const problems: FlowProblem[] = [];
  if (!Object.hasOwn(flow.steps, flow.start))
    problems.push(flowProblem("unknown-start", undefined, { start: flow.start }));
  for (const [name, given] of Object.entries(flow.steps)) {
    const step = checkStep(name, given);
    if (Array.isArray(step)) problems.push(...step);
    else steps.set(name, step);
  }
  // Behind a broken step nothing is known, and guesses would bury the one real problem.
  const whole = problems.length === 0;
  for (const [name, step] of steps) {
    for (const { next, path } of step.exits)
      if (next !== undefined && !Object.hasOwn(flow.steps, next))
        problems.push({ ...flowProblem("unknown-step", name, { next }), path });
    if (resources) problems.push(...resourceProblems(name, step, resources));
  }
  problems.push(...stepsInCycles(steps).map((name) => flowProblem("endless-cycle", name)));
  if (whole) {
    const reached = reachableFrom(flow.start, steps);
    problems.push(...names.filter((name) => !reached.has(name)).map((name) => flowProblem("unreachable-step", name)));
    problems.push(...variableProblems(flow.start, steps, resources), ...unansweredProblems(flow.start, steps));
  }
  return { steps, problems };
}

function checkStep(name: string, step: FlowStep): CheckedStep | FlowProblem[] {
  const { kind: kindName, ...given } = step;
  const kind = stepKind(kindName);
  if (!kind)
    return [flowProblem("unknown-kind", name, { kind: kindName, known: STEP_KINDS.map((one) => one.kind).join(", ") })];
  const parsed = kind.settings.safeParse(given);
  if (!parsed.success) {
    // A misspelt setting is also a missing one, and the spelling is the cause.
    const misspelt = parsed.error.issues.filter(({ code }) => code === "unrecognized_keys");
    const bySetting = Map.groupBy(misspelt.length > 0 ? misspelt : parsed.error.issues, ({ path }) => path.join("."));
    return [...bySetting.values()].flatMap(([first]) => (first ? settingProblem(name, kind, given, first) : []));
  }
  const settings = parsed.data;
  return { kind, settings, exits: kind.exits(settings).map((exit) => ({ ...exit, next: targetOf(settings, exit) })) };
}

function settingProblem(name: string, kind: StepKind, given: unknown, issue: z.core.$ZodIssue): FlowProblem {
  const path = issue.path.map((key) => (typeof key === "number" ? key : String(key)));
  const form = formOf(kind);
  const field = fieldAt(form, path);
  if (issue.code === "unrecognized_keys") {
    const known = (field?.fields ?? form).map(({ key }) => key).join(", ");
    return { ...flowProblem("unknown-setting", name, { key: issue.keys.join(", "), known }), path };
  }
  const key = path.join(".");
  const values = { key, field: field?.label.en ?? key, fieldCs: field?.label.cs ?? key };
  const value = valueAt(given, path) ?? "";
  const empty =
    issue.code !== "invalid_key" &&
    (typeof value === "string" ? !value.trim() : Array.isArray(value) && value.length === 0);
  const detail = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
  const detailCs = faultInCzech(detail) ?? limitInCzech(issue);
  return { ...flowProblem(empty ? "setting-missing" : "bad-setting", name, { ...values, detail, detailCs }), path };
}

function limitInCzech(issue: z.core.$ZodIssue): string {
  if (issue.code === "too_big") return `Nejvýše lze zadat ${issue.maximum}`;
  if (issue.code === "too_small") return `Nejméně lze zadat ${issue.minimum}`;
  return issue.code === "invalid_value"
    ? `Použijte jednu z hodnot ${issue.values.join(", ")}`
    : "Tato hodnota sem nepatří";
}
