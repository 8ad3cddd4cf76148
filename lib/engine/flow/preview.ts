import type { StepContext, Variables } from "#engine/steps/step.ts";
import { standIn } from "./answers.ts";
import { expanded } from "./calls.ts";
import { type CheckedStep, checkFlow } from "./check.ts";
import type { DryInput } from "./dry-run.ts";
import type { Flow } from "./flow.ts";

/**
 * What a step would know about a mail, even one that would take another branch. Only the quick parts of the steps
 * on the shortest way to it are run, so it costs nothing, and the flow need not be valid.
 */
export async function contextAt(flow: Flow, step: string, runInput: DryInput): Promise<StepContext> {
  const { steps } = checkFlow(flow);
  const variables: Variables = {};
  const ports = { lookup: runInput.ports.lookup, attachments: runInput.ports.attachments };
  const context = {
    ...runInput,
    ports,
    step,
    variables,
    note: undefined,
    trying: true,
    arrival: { rung: "rule" as const, outcome: undefined },
  };
  for (const { name, category } of wayTo(step, expanded(flow).start, steps)) {
    const { kind, settings } = steps.get(name) ?? {};

    if (category) variables.category = { value: category, origin: "template" };
    else if (settings && kind?.provides) {
      Object.assign(variables, (await kind.run(settings, { ...context, step: name })).set);
      for (const { name, origin, fields, types } of kind.provides(settings))
        if (fields && types) variables[name] ??= { value: standIn(name, types, context.now), origin };
    }
  }
  return context;
}

function wayTo(target: string, start: string, steps: Map<string, CheckedStep>) {
  const ways = new Map<string, { name: string; category?: string | null }[]>([[start, []]]);
  for (const [name, way] of ways) {
    if (name === target) return way;
    for (const { next, category } of steps.get(name)?.exits ?? [])
      if (next !== undefined && !ways.has(next)) ways.set(next, [...way, { name, category }]);
  }
  return [];
}
