import { fieldAt, formOf } from "#engine/steps/form.ts";
import { STEP_KINDS, stepKind } from "#engine/steps/kinds.ts";
import type { Exit, StepKind } from "#engine/steps/step.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { type Issue, sentencesOf } from "#platform/base/issues.ts";
import { valueAt } from "#platform/base/json.ts";
import { phrase } from "#platform/base/phrase.ts";
import { validate } from "#platform/base/validate.ts";
import { expansionOf } from "./calls.ts";
import { borderProblems, callProblems, onDrawnSteps } from "./check-calls.ts";
import { decisionProblems } from "./check-decision.ts";
import { repeatProblems } from "./check-repeats.ts";
import { type Resources, resourceProblems } from "./check-resources.ts";
import { variableProblems } from "./check-variables.ts";
import { type Flow, type FlowStep, flowInFile, MOST_STEPS, targetOf } from "./flow.ts";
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
  { toRun = false } = {},
): { flow: Flow; steps: Map<string, CheckedStep>; warnings: FlowProblem[] } {
  const flow = requireOutline(input);
  const { steps, problems } = checkFlow(flow, resources);
  const error = firstError(problems, toRun);
  if (error) throw new SortroomError("invalid", error);
  return { flow, steps, warnings: problems };
}

/** Running a flow asks less of it than publishing does. */
export function firstError(problems: FlowProblem[], toRun: boolean): FlowProblem | undefined {
  return problems.find(({ severity, stillRuns }) => severity === "error" && !(toRun && stillRuns));
}

export function requireOutline(input: unknown): Flow {
  const { data: flow, issues } = validate(flowInFile, input);
  if (!issues) return flow;
  const first = issues.slice(0, 1);
  const path = first[0]?.path.map(String) ?? [];
  const [step, place] = path[0] === "steps" && path.length > 2 ? [path[1], path.at(-1)] : [undefined, path.at(-1)];
  const where = place ? `${step ? `In "${step}", ` : ""}"${place}" is not right. ` : "";
  throw new SortroomError("invalid", {
    code: "not-a-flow",
    message: `This is not a flow file. ${where}${sentencesOf(first)}`,
    remedy: 'A flow has "format": 1, a "name", a "start" and its "steps".',
    values: { place: place || "none", step: step || "none" },
    issues: first,
  });
}

interface Check {
  /** Those whose settings are valid. A call is not among them, but the steps inside it are. */
  steps: Map<string, CheckedStep>;
  problems: FlowProblem[];
}

/** With `resources` it also tells what the installation lacks. */
export function checkFlow(drawn: Flow, resources?: Resources): Check {
  const { flow, problems: refused, starts } = expansionOf(drawn);
  const { steps, problems } = checkSteps(flow, resources, refused);
  if (starts.size === 0) return { steps, problems };
  const ofCalls = Object.entries(drawn.steps).flatMap(([name, step]) => {
    const checked = starts.has(name) && checkStep(name, step);
    return Array.isArray(checked) ? checked : [];
  });
  const ofSteps = onDrawnSteps(drawn, problems, reachableFrom(flow.start, steps));
  return { steps, problems: [...ofCalls, ...(resources ? callProblems(drawn, resources) : []), ...ofSteps] };
}

function checkSteps(flow: Flow, resources: Resources | undefined, refused: FlowProblem[]): Check {
  const steps = new Map<string, CheckedStep>();
  const names = Object.keys(flow.steps);
  if (names.length === 0) return { steps, problems: [flowProblem("no-steps")] };
  if (names.length > MOST_STEPS)
    return { steps, problems: [flowProblem("too-many-steps", undefined, { limit: MOST_STEPS })] };

  const problems = [...refused];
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
  problems.push(...borderProblems(flow.start, steps, resources));
  if (whole) {
    const reached = reachableFrom(flow.start, steps);
    problems.push(...names.filter((name) => !reached.has(name)).map((name) => flowProblem("unreachable-step", name)));
    problems.push(...variableProblems(flow.start, steps, resources), ...unansweredProblems(flow.start, steps));
    problems.push(...decisionProblems(steps), ...repeatProblems(steps));
  }
  return { steps, problems };
}

function checkStep(name: string, step: FlowStep): CheckedStep | FlowProblem[] {
  const { kind: kindName, ...given } = step;
  const kind = stepKind(kindName);
  if (!kind)
    return [flowProblem("unknown-kind", name, { kind: kindName, known: STEP_KINDS.map((one) => one.kind).join(", ") })];
  const { data: settings, issues } = validate(kind.settings, given);
  if (issues) {
    // A misspelt setting is also a missing one, and the spelling is the cause.
    const misspelt = issues.filter(({ code }) => code === "unknown-keys");
    return (misspelt.length > 0 ? misspelt : issues).map((issue) => settingProblem(name, kind, given, issue));
  }
  return { kind, settings, exits: kind.exits(settings).map((exit) => ({ ...exit, next: targetOf(settings, exit) })) };
}

function settingProblem(name: string, kind: StepKind, given: unknown, issue: Issue): FlowProblem {
  const { path } = issue;
  const form = formOf(kind);
  const field = fieldAt(form, path);
  if (issue.code === "unknown-keys") {
    const known = (field?.fields ?? form).map(({ key }) => key).join(", ");
    return { ...flowProblem("unknown-setting", name, { key: issue.values?.keys ?? "", known }), path };
  }
  const phrases = { field: phrase(field?.label ?? kind.title) };
  const values = { field: phrases.field.en };
  const value = valueAt(given, path) ?? "";
  if (typeof value === "string" ? !value.trim() : Array.isArray(value) && value.length === 0)
    return { ...flowProblem("setting-missing", name, values), phrases, path };
  return { ...flowProblem("bad-setting", name, { ...values, details: issue.message }), phrases, path, issues: [issue] };
}
