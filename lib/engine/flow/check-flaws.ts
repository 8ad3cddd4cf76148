import { formOf, settingsIn } from "#engine/steps/form.ts";
import { FLAWS, type Flaw } from "#engine/steps/problems.ts";
import type { Provided, TypeAt } from "#engine/steps/step.ts";
import { includesFile } from "#engine/steps/template.ts";
import type { CheckedStep } from "./check.ts";
import type { FlowProblem } from "./problems.ts";

/** Comparisons, calculations and templates that could work for no mail. */
export function flawProblems(name: string, { kind, settings }: CheckedStep, provided: Provided[]): FlowProblem[] {
  const typeAt: TypeAt = (path) => {
    const [variable, ...fields] = path.split(".");
    const [type, ...others] = new Set(
      provided.filter((one) => one.name === variable).map((one) => typeIn(one, fields)),
    );
    return others.length === 0 ? type : undefined;
  };
  const ofTemplates = settingsIn(formOf(kind), settings)
    .filter(({ widget, value }) => widget.endsWith("template") && typeof value === "string" && includesFile(value))
    .map(({ path }): Flaw => ({ code: "template-includes", values: {}, path }));
  return [...(kind.flaws?.(settings, typeAt) ?? []), ...ofTemplates].map(({ code, path, values: given }) => {
    const values = { step: name, ...given };
    const [message, remedy] = FLAWS[code](values);
    return { severity: "error", step: name, code, message, remedy, values, path, stillRuns: true };
  });
}

function typeIn({ types = {}, fields: known }: Provided, fields: string[]): ReturnType<TypeAt> {
  const path = fields.map((key) => (/^\d+$/.test(key) ? "0" : key)).join(".");
  if (Object.hasOwn(types, path)) return types[path] === "unknown" || types[path] === "file" ? undefined : types[path];
  const hasFields = path === "" ? known !== undefined : Object.keys(types).some((one) => one.startsWith(`${path}.`));
  return hasFields ? "row" : undefined;
}
