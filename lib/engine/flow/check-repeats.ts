import type { CheckedStep } from "./check.ts";
import { stepsFrom } from "./graph.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";

/** A template goes once in a conversation, so a later step with the same one drafts nothing. */
export function repeatProblems(steps: Map<string, CheckedStep>): FlowProblem[] {
  const replies = [...steps].flatMap(([name, { kind, settings }]) => {
    const effect = kind.answers === "by-template" && kind.effect?.(settings);
    return effect ? { name, template: JSON.stringify({ ...effect, automatic: undefined }) } : [];
  });
  return [...Map.groupBy(replies, ({ template }) => template).values()].flatMap((alike) => {
    if (alike.length < 2) return [];
    const ways = alike.map(({ name }) => ({ name, later: stepsFrom([name], steps) }));
    return alike.flatMap(({ name }) => {
      const first = ways.find((one) => one.name !== name && one.later.has(name))?.name;
      return first === undefined ? [] : flowProblem("reply-repeated", name, { first });
    });
  });
}
