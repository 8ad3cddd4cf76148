import { formOf, settingsIn } from "#engine/steps/form.ts";
import { withValuesRenamed } from "#engine/steps/template-values.ts";
import { valueAt } from "#platform/base/json.ts";
import type { CheckedStep } from "./check.ts";
import type { FlowStep } from "./flow.ts";
import { withValue } from "./settings.ts";

export type Renamed = Map<string, string>;

/** A step that reads other values, and tests for other categories, in place of these. */
export function withUsesRenamed(
  step: FlowStep,
  { kind, settings }: CheckedStep,
  values: Renamed,
  categories?: Renamed,
): FlowStep {
  return settingsIn(formOf(kind), settings).reduce((result, { path, widget, value }) => {
    if (typeof value !== "string" || widget === "step") return result;
    const comparesCategory = path.at(-1) === "value" && valueAt(settings, path.with(-1, "variable")) === "category";
    const text =
      (comparesCategory && categories?.get(value)) ||
      (widget === "variable"
        ? value.replace(/^[^.]+/, (name) => values.get(name) ?? name)
        : withValuesRenamed(value, values));
    return text === value ? result : withValue(result, path, text);
  }, step);
}
