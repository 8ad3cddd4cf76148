import type { FieldType } from "#engine/steps/answer.ts";
import { formOf, settingsIn, type Widget } from "#engine/steps/form.ts";
import type { Origin, Provided } from "#engine/steps/step.ts";
import { BUILT_IN } from "#engine/steps/variables.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import type { CheckedStep } from "./check.ts";
import { flawProblems } from "./check-flaws.ts";
import { type Resources, tableNamed } from "./check-resources.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";

type Steps = Map<string, CheckedStep>;

export function variableProblems(start: string, steps: Steps, resources?: Resources): FlowProblem[] {
  return [...providedAt(start, steps)].flatMap(([name, provided]) => {
    const step = steps.get(name);
    if (!step) return [];
    const problems = new Map<string, FlowProblem>();
    for (const [variable, field] of step.kind.uses?.(step.settings) ?? []) {
      const sources = [...provided].filter((one) => one.name === variable);
      const shown = [variable, field].filter(Boolean).join(".");
      if (!sources.some((one) => hasField(one, field, resources)))
        problems.set(shown, {
          ...flowProblem("unknown-variable", name, { name: shown }),
          path: placeOf(shown, step),
          ...(step.kind.flaws && { stillRuns: true }),
        });
      else if (step.settings.send === "automatic" && sources.some(({ origin }) => origin === "model"))
        problems.set(shown, flowProblem("model-text-waits", name, { name: shown }));
    }
    return [...problems.values(), ...flawProblems(name, step, [...provided])];
  });
}

/** The first setting that uses the variable. */
function placeOf(variable: string, { kind, settings }: CheckedStep) {
  const uses = ({ widget, value }: { widget: Widget; value: unknown }) => {
    if (typeof value !== "string" || !/variable|template|operand/.test(widget)) return false;
    const code = widget === "variable" ? [value] : (value.match(/\{[{%].*?[%}]\}/gs) ?? []);
    return code.some((part) => part.includes(variable));
  };
  return settingsIn(formOf(kind), settings).find(uses)?.path;
}

export interface OfferedVariable {
  /** Such as `order.status`. */
  path: string;
  origin: Origin;
  /** A table's column, as the file names it. */
  title?: string;
  /** A field of Sortroom's own, as people call it. */
  label?: Phrase;
  type?: FieldType;
  /** It has fields that are known only once a server answers. */
  open?: true;
}

/** What a step's variable picker offers. The step itself need not be valid. */
export function variablesAt(step: string, start: string, steps: Steps, resources?: Resources): OfferedVariable[] {
  const offered = [...(providedAt(start, steps).get(step) ?? BUILT_IN)].flatMap((one): OfferedVariable[] => {
    const { name, origin } = one;
    const fields = fieldsOf(one, resources);
    const { "": type, ...known } = one.types ?? {};
    const tested = Object.entries(known).map(([path, type]) => ({ path: `${name}.${path}`, origin, type }));
    if (fields === "any") return [...tested, { path: name, origin, type, open: true }];
    if (!fields) return [{ path: name, origin, type }];
    return fields.map(({ key, title }) => ({
      path: `${name}.${key}`,
      origin,
      title,
      label: one.labels?.[key],
      type: known[key],
    }));
  });
  return [...new Map(offered.map((one) => [one.path, one])).values()];
}

/** For each step that mail can reach, the variables that are set on at least one way to it. */
function providedAt(start: string, steps: Steps): Map<string, Set<Provided>> {
  const own = new Map([...steps].map(([name, { kind, settings }]) => [name, kind.provides?.(settings) ?? []]));
  const arriving = new Map([[start, new Set(BUILT_IN)]]);
  const due = new Set([start]);
  for (const name of due) {
    due.delete(name);
    for (const { next, outcome } of steps.get(name)?.exits ?? []) {
      if (next === undefined) continue;
      const known = arriving.get(next) ?? new Set();
      const before = known.size;
      for (const one of arriving.get(name) ?? []) known.add(one);
      for (const one of own.get(name) ?? []) if (one.except !== outcome) known.add(one);
      arriving.set(next, known);
      if (known.size > before) due.add(next);
    }
  }
  for (const [name, known] of arriving) {
    const step = steps.get(name);
    for (const one of own.get(name)?.filter(({ derived }) => derived) ?? []) {
      const used = step?.kind.uses?.(step.settings).map(([variable]) => variable);
      if ([...known].some((source) => source.origin === "model" && used?.includes(source.name))) one.origin = "model";
    }
  }
  return arriving;
}

function fieldsOf({ fields }: Provided, resources?: Resources): { key: string; title?: string }[] | "any" | undefined {
  if (fields === undefined || fields === "any") return fields;
  return Array.isArray(fields)
    ? fields.map((key) => ({ key }))
    : (tableNamed(fields.table, resources)?.columns ?? "any");
}

function hasField(provided: Provided, field: string | undefined, resources?: Resources): boolean {
  const fields = fieldsOf(provided, resources);
  if (field === undefined || fields === "any") return true;
  return fields ? fields.some(({ key }) => key === field) : field === "size";
}
