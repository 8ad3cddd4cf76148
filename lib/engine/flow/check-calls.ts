import { SortroomError } from "#platform/base/errors.ts";
import { calledBy, drawnAt, flowsCalledIn } from "./calls.ts";
import type { CheckedStep } from "./check.ts";
import type { Resources } from "./check-resources.ts";
import type { Flow } from "./flow.ts";
import { outlinesOf } from "./outline.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";

/** What only the installation knows about a flow's calls. */
export function callProblems(flow: Flow, { own, flows }: Resources): FlowProblem[] {
  return Object.entries(flow.steps).flatMap(([name, step]) => {
    const copy = calledBy(step);
    if (!copy) return [];
    if (own && [copy, ...flowsCalledIn(copy)].some(({ id }) => id === own.id))
      return flowProblem("call-cycle", name, { name: flow.name });
    const newest = flows?.find(({ id }) => id === copy.id);
    if (!newest || newest.version <= (copy.version ?? 0)) return [];
    return { ...flowProblem("newer-version", name, { name: newest.name, version: newest.version }), path: ["flow"] };
  });
}

export function borderProblems(start: string, steps: Map<string, CheckedStep>, resources?: Resources): FlowProblem[] {
  return [...steps].flatMap(([name, { kind }]) => {
    if (kind.border && resources?.own?.takesMail) return flowProblem("only-when-called", name);
    return kind.border === "in" && name !== start ? flowProblem("called-not-first", name) : [];
  });
}

/** Puts the problems of the steps inside a call on that call, where the editor can show them. */
export function onDrawnSteps(flow: Flow, problems: FlowProblem[], reached: Set<string>): FlowProblem[] {
  const reachedCalls = new Set([...reached].map((name) => drawnAt(flow, name).step));
  const unreached = new Set<string>();
  return problems.flatMap((problem) => {
    if (problem.step === undefined) return problem;
    const { step, path } = drawnAt(flow, problem.step, problem.path);
    if (step === problem.step) return problem;
    if (problem.code !== "unreachable-step") return { ...problem, step, path };
    if (reachedCalls.has(step) || unreached.has(step)) return [];
    unreached.add(step);
    return flowProblem("unreachable-step", step);
  });
}

/** Refuses a flow that only another flow can give mail to. */
export function requireTakesMail(flow: Flow): void {
  const [step] = [...outlinesOf(flow)].find(([, { kind }]) => kind.border) ?? [];
  if (step !== undefined) throw new SortroomError("invalid", flowProblem("only-when-called", step));
}
