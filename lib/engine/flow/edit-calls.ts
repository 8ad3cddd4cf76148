import { type CalledFlow, call } from "#engine/steps/call.ts";
import type { Provided } from "#engine/steps/step.ts";
import { asFlow, calledBy, expand, expanded, innerName } from "./calls.ts";
import type { Flow, FlowStep } from "./flow.ts";
import { renameStep } from "./links.ts";
import { outlinesOf } from "./outline.ts";
import { freeName, withValue } from "./settings.ts";

/** The names of the values that a called flow's steps set. */
export function findsOf(copy: CalledFlow): string[] {
  const own = [...outlinesOf(expanded(asFlow(copy))).values()];
  const provided = own.flatMap(({ kind, settings }) => (kind.border ? [] : (kind.provides?.(settings) ?? [])));
  return [...new Set(provided.map((one) => one.name))];
}

/** The values that a called flow says it needs. */
export function needsOf({ start, steps }: CalledFlow): Provided[] {
  const first = outlinesOf({ steps }).get(start);
  return (first?.kind.border === "in" && first.kind.provides?.(first.settings)) || [];
}

/** A call of another flow or version. It keeps the values and the connections that still have a place. */
export function withCalled(step: FlowStep, flow: CalledFlow): FlowStep {
  const before = outlinesOf({ steps: { step } }).get("step");
  const given = Object.entries(step.values ?? {});
  const values = needsOf(flow).map(({ name }) => given.find(([one]) => one === name) ?? [name, name]);
  let result: FlowStep = { kind: call.kind, flow, ...(values.length > 0 && { values: Object.fromEntries(values) }) };
  const exits = outlinesOf({ steps: { result } }).get("result")?.exits ?? [];
  for (const [place, { outcome, path }] of exits.entries()) {
    // What followed a call with one way out follows its first.
    const only = before?.exits.length === 1 && !exits.some((exit) => exit.outcome === before.exits[0]?.outcome);
    const next = before?.exits.find((exit) => exit.outcome === outcome || (only && place === 0))?.next;
    if (next !== undefined) result = withValue(result, path, next);
  }
  return result;
}

/** The flow with one call's steps in its place, as steps of its own. */
export function unpacked(flow: Flow, callName: string): Flow {
  const { flow: opened, inner } = expand(flow, (copy, name) => (name === callName ? copy : undefined));
  return Object.keys(calledBy(flow.steps[callName])?.steps ?? {}).reduce((result, name) => {
    const long = innerName(callName, name);
    return inner.has(long) ? renameStep(result, long, freeName(name, Object.keys(result.steps))) : result;
  }, opened);
}
