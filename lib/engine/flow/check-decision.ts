import type { CheckedStep } from "./check.ts";
import { reachableFrom } from "./graph.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";
import { wayToAgent } from "./take-over.ts";

export function decisionProblems(steps: Map<string, CheckedStep>): FlowProblem[] {
  const sorting = [...steps].filter(([, { kind }]) => kind.sorts);
  const isSorted = (name: string) => sorting.some(([sort]) => reachableFrom(sort, steps).has(name));
  // The flow that calls this one may have sorted the mail, and is checked for that.
  const isCalled = [...steps.values()].some(({ kind }) => kind.border === "in");
  const toAgent = wayToAgent(steps).from;
  return [...steps].flatMap(([name, { kind, settings, exits }]) => {
    if (kind.needs?.(settings).sorting && !isCalled && !isSorted(name)) return flowProblem("not-sorted-yet", name);
    const category = exits.find(({ route }) => route === "agent")?.category;
    return category && !toAgent.has(name) ? flowProblem("agent-missing", name, { category }) : [];
  });
}
