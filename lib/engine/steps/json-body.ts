import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { isGraphQl, withStrings } from "#platform/base/graphql.ts";
import { leavesOf, valueAt } from "#platform/base/json.ts";
import type { StepContext } from "./step.ts";
import { renderTemplate, templateText, variablesIn } from "./template.ts";
import { SLOT, slotsIn } from "./url.ts";
import { variablesOf } from "./variables.ts";

type Body = Record<string, unknown>;

const hasCode = (value: unknown): value is string => typeof value === "string" && /\{[{%]/.test(value);
const isQuery = (path: PropertyKey[], value: unknown) => path.join() === "query" && isGraphQl(value);

/** A JSON object whose strings are templates. Values go into the object, never into its text, so none can add a field. */
export const jsonBody = z.record(z.string(), z.unknown()).superRefine((body, check) => {
  for (const [path, value] of leavesOf(body)) {
    if (!hasCode(value)) continue;
    if (!isQuery(path, value))
      for (const { message } of templateText.safeParse(value).error?.issues ?? [])
        check.addIssue({ code: "custom", path, message });
    else if (hasCode(withStrings(value, (literal) => literal.replace(SLOT, ""))))
      check.addIssue({ code: "custom", path, message: "Pass values to a GraphQL query as its variables" });
  }
});

export function variablesInBody(body: Body = {}): string[][] {
  return leavesOf(body).flatMap(([path, value]) => {
    if (!hasCode(value)) return [];
    return isQuery(path, value) ? slotsIn(value).map((slot) => slot.split(".")) : variablesIn(value);
  });
}

/** A string that is one variable and nothing else keeps the value's type: a number, a yes or no, or a list. */
export function fillBody(body: Body, context: StepContext): { body: Body } | { missing: Problem } {
  let missing: Problem | undefined;
  function textOf(template: string): string {
    // The dot lets a field be empty where its template allows that.
    const rendered = renderTemplate(`.${template}`, context);
    if (!("missing" in rendered)) return rendered.text.slice(1);
    missing ??= rendered.missing;
    return "";
  }
  function filled(value: unknown, path: PropertyKey[]): unknown {
    if (Array.isArray(value)) return value.map((item, at) => filled(item, [...path, at]));
    if (typeof value === "object" && value !== null)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, [...path, key])]));
    if (!hasCode(value)) return value;
    if (isQuery(path, value)) return value.replace(SLOT, (slot) => JSON.stringify(textOf(slot)).slice(1, -1));
    const [slot, ...more] = value.trim().replace(SLOT, "") === "" ? slotsIn(value) : [];
    const [name = "", ...fields] = more.length === 0 && slot ? slot.split(".") : [];
    const whole = valueAt(variablesOf(context), [name, "value", ...fields]);
    return typeof whole === "number" || typeof whole === "boolean" || Array.isArray(whole) ? whole : textOf(value);
  }
  const result = filled(body, []) as Body;
  return missing ? { missing } : { body: result };
}
