import { isDeepStrictEqual } from "node:util";
import { withoutLinks } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { StepResult } from "#engine/steps/step.ts";

/** Returns how to make a step that only decides, and is the same in both flows, run once for a mail and not twice. */
export function commonSteps(one: CompiledFlow, other: CompiledFlow): (flow: CompiledFlow) => CompiledFlow {
  // Which values a step finds can depend on the look-ups that will use them.
  if (!isDeepStrictEqual(lookupsOf(one), lookupsOf(other))) return (flow) => flow;
  const results = new WeakMap<Mail, Map<string, StepResult | Promise<StepResult>>>();

  function shared(name: string, step: CheckedStep): CheckedStep {
    const [first, second] = [one, other].map(({ steps }) => steps.get(name)).map((twin) => twin && withoutLinks(twin));
    if (step.kind.effect || !isDeepStrictEqual(first, second)) return step;
    const run: CheckedStep["kind"]["run"] = (settings, context) => {
      const { mail, variables, request, mood, now, arrival } = context;
      const known = results.get(mail) ?? new Map();
      results.set(mail, known);
      const key = JSON.stringify([name, variables, request, mood?.(), now, arrival.rung, arrival.outcome]);
      if (!known.has(key)) known.set(key, step.kind.run(settings, context));
      return known.get(key);
    };
    return { ...step, kind: { ...step.kind, run } };
  }

  return (flow) => ({ ...flow, steps: new Map([...flow.steps].map(([name, step]) => [name, shared(name, step)])) });
}

function lookupsOf({ steps }: CompiledFlow) {
  return [...steps.values()].filter(({ kind, settings }) => kind.needs?.(settings).table).map(withoutLinks);
}
