import { type CalledFlow, call, calledFlow, exitFor, resultOf } from "#engine/steps/call.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { Exit } from "#engine/steps/step.ts";
import { perObject } from "#platform/base/caches.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { FLOW_FORMAT, type Flow, type FlowStep, stepOf, targetOf } from "./flow.ts";
import { mapLinks } from "./links.ts";
import { outlineOf, outlinesOf } from "./outline.ts";
import { type FlowProblem, type FlowProblemCode, flowProblem } from "./problems.ts";
import { withUsesRenamed } from "./renamed-uses.ts";
import { asRecord, type Path, withValue } from "./settings.ts";
import { isSwitchedOff } from "./unanswered.ts";

// No run ever sees a call. It gives way to the steps that it holds, so all that is true of a step is true of those.

const DEEPEST_CALL = 3;

type Part = Pick<Flow, "start" | "steps">;

export interface Expansion<Whole extends Part = Flow> {
  /** A call that is refused, or not yet filled in, stays as it is. */
  flow: Whole;
  problems: FlowProblem[];
  /** By each call, the first step that it brought. */
  starts: Map<string, string>;
  /** By each step that a call brought: that call, and its exits that the step's own lead back to, by their paths. */
  inner: Map<string, { call: string; back: Map<string, Exit> }>;
}

/** The name in a run of a step inside a call. */
export const innerName = (callName: string, step: string) => `${callName} › ${step}`;

export const asFlow = ({ name, start, steps }: CalledFlow): Flow => ({ format: FLOW_FORMAT, name, start, steps });

/** The flow that a step calls. */
export function calledBy(step: FlowStep | undefined): CalledFlow | undefined {
  return step?.kind === call.kind ? copyIn(step) : undefined;
}

const copyIn = perObject((step: FlowStep) => calledFlow.safeParse(step.flow).data);

/** Every flow that these steps call, however deep. */
export function flowsCalledIn({ steps }: Pick<Flow, "steps">): CalledFlow[] {
  return Object.values(steps).flatMap((step) => {
    const flow = calledBy(step);
    return flow ? [flow, ...flowsCalledIn(flow)] : [];
  });
}

export const expansionOf = perObject((flow: Flow): Expansion => expand(flow, (copy) => within(copy, [])));

/** The flow as it runs. */
export const expanded = (flow: Flow): Flow => expansionOf(flow).flow;

/** The step and the exit on the canvas that stand for one of the expanded flow. */
export function drawnAt(flow: Flow, step: string, path?: Path): { step: string; path?: Path } {
  const inner = expansionOf(flow).inner.get(step);
  return inner ? { step: inner.call, path: inner.back.get(JSON.stringify(path))?.path } : { step, path };
}

/** A pinned version never changes, so a step inside a call is changed in its own flow. */
export function requireOwnStep(flow: Flow, step: string | undefined): void {
  const name = calledBy(stepOf(flow, expansionOf(flow).inner.get(step ?? "")?.call ?? ""))?.name;
  if (step === undefined || name === undefined) return;
  throw new SortroomError("conflict", {
    code: "step-in-called-flow",
    message: `"${step}" is a step of the called flow "${name}", so it cannot be changed here.`,
    remedy: "Change and publish that flow, then take its new version in this one.",
    values: { step, name },
  });
}

type Refusal = (step: string) => FlowProblem;
type Open = (copy: CalledFlow, step: string) => Part | Refusal | undefined;

/** A called flow with its own calls expanded. `callers` lead to it. */
function within(copy: CalledFlow, callers: CalledFlow[]): Part | Refusal {
  const { id, name } = copy;
  if (id && callers.some((caller) => caller.id === id)) return (step) => flowProblem("call-cycle", step, { name });
  if (callers.length >= DEEPEST_CALL) return (step) => flowProblem("calls-too-deep", step, { limit: DEEPEST_CALL });
  const { flow, problems } = expand(copy, (next) => within(next, [...callers, copy]));
  const [problem] = problems;
  return problem ? (step) => flowProblem(problem.code as FlowProblemCode, step, { ...problem.values, step }) : flow;
}

/** Puts the steps that `open` gives for a call in its place. */
export function expand<Whole extends Part>(flow: Whole, open: Open): Expansion<Whole> {
  const problems: FlowProblem[] = [];
  const inner: Expansion["inner"] = new Map();
  const starts = new Map<string, string>();
  const steps = Object.entries(flow.steps).flatMap(([name, step]): [string, FlowStep][] => {
    const copy = calledBy(step);
    const part = copy && open(copy, name);
    const placed = typeof part === "object" ? placedAt(name, step, part) : part;
    const taken = typeof placed === "object" && placed.steps.find(([one]) => stepOf(flow, one) || inner.has(one));
    if (taken) problems.push(flowProblem("call-name-taken", name, { name: taken[0] }));
    if (typeof placed === "function") problems.push(placed(name));
    if (taken || typeof placed !== "object") return [[name, step]];
    starts.set(name, placed.start);
    for (const [one, , back] of placed.steps) inner.set(one, { call: name, back });
    return placed.steps.map(([one, settings]) => [one, settings]);
  });
  if (starts.size === 0) return { flow, problems, starts, inner };
  const enter = (next: string) => starts.get(next) ?? next;
  const linked = steps.map(([name, step]) => [name, mapLinks(step, enter)]);
  return { flow: { ...flow, start: enter(flow.start), steps: Object.fromEntries(linked) }, problems, starts, inner };
}

const borderOf = (step: FlowStep | undefined) => stepKind(step?.kind)?.border;

/** A flow goes back at its Go back steps. One that has none goes back wherever it would end. */
function placedAt(name: string, step: FlowStep, part: Part) {
  const first = stepOf(part, part.start);
  const entry = borderOf(first) === "in" ? part.start : undefined;
  const start = first && entry !== undefined ? outlineOf(first)?.exits[0]?.next : part.start;
  const own = Object.entries(part.steps).filter(([one, settings]) => one !== entry && borderOf(settings) !== "out");
  if (start === undefined || !own.some(([one]) => one === start))
    return ((at) => flowProblem("called-flow-empty", at)) satisfies Refusal;

  const given = new Map(
    Object.entries(asRecord(step.values)).flatMap(([need, path]) => (path === need ? [] : [[need, String(path)]])),
  );
  // Its own value of either name would be read in place of the one that it is given.
  const names = [...given].flatMap(([need, path]) => [need, path.split(".")[0]]);
  const clash = [...outlinesOf({ steps: Object.fromEntries(own) }).values()]
    .flatMap(({ kind, settings }) => kind.provides?.(settings) ?? [])
    .find((provided) => names.includes(provided.name));
  if (clash) return ((at) => flowProblem("call-value-clash", at, { name: clash.name })) satisfies Refusal;

  const marksWaysBack = Object.values(part.steps).some((one) => borderOf(one) === "out");
  const wayBack = ({ next, ...exit }: Exit & { next?: string }) => {
    if (next === undefined)
      return marksWaysBack || exit.unconnected || isSwitchedOff(exit) ? undefined : exitFor(undefined);
    const target = stepOf(part, next);
    return target && borderOf(target) === "out" ? exitFor(resultOf(target)) : undefined;
  };
  const steps = own.map(([one, settings]) => {
    const back = new Map<string, Exit>();
    const outline = outlineOf(settings);
    const reading = outline && given.size > 0 ? withUsesRenamed(settings, outline, given) : settings;
    let placed = mapLinks(reading, (next) => innerName(name, next === entry ? start : next));
    for (const exit of outline?.exits ?? []) {
      const way = wayBack(exit);
      if (!way) continue;
      back.set(JSON.stringify(exit.path), way);
      placed = withValue(placed, exit.path, targetOf(step, way));
    }
    return [innerName(name, one), placed, back] as const;
  });
  return { start: innerName(name, start), steps };
}
