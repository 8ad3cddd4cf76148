import { type FormField, formOf } from "#engine/steps/form.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { isObject } from "#platform/base/json.ts";
import type { Flow, FlowStep } from "./flow.ts";

type Relink = (target: string) => string | undefined;

/** A copy of the step with each connection passed through `relink`. It works on steps that are not valid yet. */
export function mapLinks(step: FlowStep, relink: Relink): FlowStep {
  const kind = stepKind(step.kind);
  return kind ? { ...inObject(step, formOf(kind), relink), kind: step.kind } : step;
}

export function linksOf(step: FlowStep): string[] {
  const targets: string[] = [];
  mapLinks(step, (target) => void targets.push(target));
  return targets;
}

export function renameStep(flow: Flow, from: string, to: string): Flow {
  const renamed = (name: string) => (name === from ? to : name);
  const steps = Object.entries(flow.steps).map(([name, step]) => [renamed(name), mapLinks(step, renamed)]);
  return { ...flow, start: renamed(flow.start), steps: Object.fromEntries(steps) };
}

function inObject(object: Record<string, unknown>, fields: FormField[], relink: Relink): Record<string, unknown> {
  const entries = Object.entries(object).map(([key, value]) => {
    const field = fields.find((candidate) => candidate.key === key);
    return [key, field ? inField(value, field, relink) : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function inField(value: unknown, { widget, fields }: FormField, relink: Relink): unknown {
  if (widget === "step") return typeof value === "string" ? relink(value) : value;
  if (!fields) return value;
  const inItem = (item: unknown) => (isObject(item) ? inObject(item, fields, relink) : item);
  if (Array.isArray(value)) return value.map(inItem);
  if (widget !== "map" || !isObject(value)) return inItem(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inItem(item)]));
}
