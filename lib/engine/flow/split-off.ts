import { type CalledFlow, call, exitFor } from "#engine/steps/call.ts";
import { called } from "#engine/steps/called.ts";
import { goBack } from "#engine/steps/go-back.ts";
import { BUILT_IN } from "#engine/steps/variables.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import type { Say } from "#platform/base/phrase.ts";
import { expanded } from "./calls.ts";
import { checkFlow } from "./check.ts";
import { variablesAt } from "./check-variables.ts";
import { withCalled } from "./edit-calls.ts";
import { FLOW_FORMAT, type Flow, type FlowStep } from "./flow.ts";
import { linksOf, mapLinks } from "./links.ts";
import { outlinesOf } from "./outline.ts";
import { freeName, withValue } from "./settings.ts";

/**
 * Makes a flow of some steps. `calling` gives the flow that they came from with one call in their place, which runs
 * as it did before.
 */
export function splitOff(flow: Flow, names: string[], name: string, say: Say) {
  const all = Object.entries(flow.steps);
  const chosen = all.filter(([one]) => names.includes(one));
  const others = all.filter(([one]) => !names.includes(one));
  const first = firstOf(flow, chosen, others);

  const taken = [...names];
  const reserve = (wanted: string) => taken[taken.push(freeName(wanted, taken)) - 1] ?? wanted;
  const entry = reserve(say(called.title));
  const targets = [...new Set(chosen.flatMap(([, step]) => linksOf(step)))].filter((next) => !names.includes(next));
  const ways = new Map(
    targets.map((next) => [next, { step: reserve(say(goBack.title)), result: targets.length > 1 ? next : undefined }]),
  );
  const steps: Flow["steps"] = Object.fromEntries([
    [entry, { kind: called.kind, next: first }],
    ...chosen.map(([one, step]) => [one, mapLinks(step, (next) => ways.get(next)?.step ?? next)]),
    ...[...ways.values()].map(({ step, result }) => [step, { kind: goBack.kind, ...(result && { result }) }]),
  ]);
  const bare: Flow = { format: FLOW_FORMAT, name, start: entry, steps };
  const part = neededBy(bare).reduce((grown, [value = "", field]) => {
    const at = ["steps", entry, "needs", value];
    if (field !== undefined) return withValue(grown, [...at, "fields", field], "");
    return withValue(grown, at, valueAt(grown, at) ?? {});
  }, bare);

  const callName = freeName(
    name.slice(0, 60),
    others.map(([one]) => one),
  );
  const enter = (next: string) => (next === first ? callName : next);
  function calling(copy: CalledFlow): Flow {
    let step = withCalled({ kind: call.kind }, copy);
    for (const [next, { result }] of ways) step = withValue(step, exitFor(result).path, next);
    const rest = all.flatMap(([one, other]) => {
      if (one === first) return [[callName, step]];
      return names.includes(one) ? [] : [[one, mapLinks(other, enter)]];
    });
    return { ...flow, start: enter(flow.start), steps: Object.fromEntries(rest) };
  }
  const problem = [part, calling({ name, start: part.start, steps: part.steps })]
    .flatMap((one, place) => checkFlow(one).problems.filter(({ step }) => place === 0 || step === callName))
    .find(({ severity }) => severity === "error");
  if (problem) throw new SortroomError("invalid", problem);
  return { part, callName, calling };
}

/** The one step by which mail comes to these. */
function firstOf(flow: Flow, chosen: [string, FlowStep][], others: [string, FlowStep][]): string {
  const names = chosen.map(([name]) => name);
  const outlines = outlinesOf(flow);
  const border = names.find((name) => outlines.get(name)?.kind.border);
  if (border) throw new SortroomError("invalid", staysHere(border));
  const fromOutside = new Set([flow.start, ...others.flatMap(([, step]) => linksOf(step))]);
  const fromInside = new Set(chosen.flatMap(([, step]) => linksOf(step)));
  const [first = names[0] ?? "", second] = names.filter((name) => fromOutside.has(name) || !fromInside.has(name));
  if (second !== undefined) throw new SortroomError("invalid", twoWaysIn(first, second));
  return first;
}

/** The values that a flow uses where none of its own steps has provided them. */
function neededBy(part: Flow): string[][] {
  const flow = expanded(part);
  const steps = outlinesOf(flow);
  return [...steps].flatMap(([name, { kind, settings }]) => {
    const offered = variablesAt(name, flow.start, steps).map(({ path }) => path.split(".")[0]);
    const known = new Set([...offered, ...BUILT_IN.map((one) => one.name)]);
    return (kind.uses?.(settings) ?? []).filter(([value]) => !known.has(value));
  });
}

function twoWaysIn(first: string, second: string): Problem {
  return {
    code: "two-ways-in",
    message: `A flow has one start, but these steps begin at both "${first}" and "${second}".`,
    remedy: "Leave one of the two out, or select the steps that lead to both as well.",
    values: { first, second },
  };
}

function staysHere(step: string): Problem {
  return {
    code: "step-stays-here",
    message: `"${step}" joins this flow to those that call it, so it cannot move to another.`,
    remedy: "Leave it out of the selection.",
    values: { step },
  };
}
