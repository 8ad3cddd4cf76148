import { LiquidError, type Template, toValueSync } from "liquidjs";
import { z } from "zod";
import { cached } from "#platform/base/caches.ts";
import { messageOf, type Problem } from "#platform/base/errors.ts";
import { quoting } from "#platform/base/issues.ts";
import { type Phrase, phrase } from "#platform/base/phrase.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { Money } from "./formats.ts";
import { liquid, READER } from "./liquid.ts";
import { valueName } from "./order-fields.ts";
import type { Origin } from "./step.ts";
import { type Known, unclearValue, variablesOf } from "./variables.ts";

export const templateText = z
  .string()
  .regex(/\S/, "Write some text")
  .superRefine((text, check) => {
    try {
      parse(text);
    } catch (error) {
      check.addIssue(syntaxFault(error));
    }
  });

function syntaxFault(error: unknown): string {
  const [, filter, tag] = /undefined filter: ([^\s,]+)|tag "(.*?)" not found/.exec(messageOf(error)) ?? [];
  const unknown = filter ?? tag;
  if (unknown) return quoting("Templates have no tag or filter named", unknown);
  if (/not closed/.test(messageOf(error))) return quoting("The template does not close", placeOf(error));
  return quoting("The template cannot be read here", placeOf(error));
}

/** The template's own words at the fault, which need no translation. */
function placeOf(error: unknown): string {
  return (error instanceof LiquidError && clip(oneLine(error.token.getText()), 60)) || "…";
}

export interface Rendered {
  text: string;
  origins: Origin[];
  /** The values from the mail that the text repeats. */
  echoes: string[];
}

const parse = cached(1000, (template: string) => {
  const parts = liquid.parse(template);
  const paths = liquid.globalVariableSegmentsSync(parts, { partials: false }).map((segments) => segments.map(String));
  return { parts, paths };
});

export function variablesIn(...templates: (string | undefined)[]): string[][] {
  return templates.flatMap((template) => (template ? parse(template).paths : []));
}

/** Whether it uses `include`, `render` or `layout`, which Liquid accepts although there is no file for them to read. */
export function includesFile(template: string): boolean {
  const within = (parts: Template[]): boolean =>
    parts.some((part) => "partialScope" in part || (part.children && within(toValueSync(part.children(false, true)))));
  return template.includes("{%") && templateText.safeParse(template).success && within(parse(template).parts);
}

/** Fills in a template, or says which value is missing. A customer never gets a blank. */
export function renderTemplate(template: string, context: Known, language = "en"): Rendered | { missing: Problem } {
  const { parts, paths } = parse(template);
  const variables = variablesOf(context);
  const origins = new Set<Origin>(["template"]);
  const echoes: string[] = [];
  const scope: Record<string, unknown> = {};
  for (const [name = "", field] of paths) {
    const variable = Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (!variable) continue;
    const unclear = unclearValue(context, [name, field ?? ""]);
    if (unclear) return { missing: unclear };
    const { value, origin, currency } = variable;
    scope[name] = currency ? new Money(Number(value), currency) : withoutBlanks(value);
    origins.add(origin);
    if (origin !== "mail") continue;
    const used =
      typeof value !== "object"
        ? [value]
        : field && field in value
          ? [Reflect.get(value, field)]
          : Object.values(value);
    echoes.push(...used.map(String));
  }
  try {
    const globals = { [READER]: { language, timeZone: context.mailbox.timeZone } };
    const text: string = liquid.renderSync(parts, scope, { globals });
    if (text.trim() === "") return { missing: templateFailed(phrase("it came out empty")) };
    if (text.includes("[object Object]"))
      return { missing: templateFailed(phrase("it prints a whole row, not one field")) };
    return { text, origins: [...origins], echoes };
  } catch (error) {
    const name = /undefined variable: ([^\s,]+)/.exec(messageOf(error))?.[1];
    if (name) return { missing: missingValue(name) };
    const cause = messageOf((error instanceof LiquidError && error.originalError) || error);
    // Liquid gives its cause in English only, so other languages name the place instead.
    const elsewhere = phrase("the values of this mail cannot be used in {place}", { place: placeOf(error) });
    return { missing: templateFailed({ ...elsewhere, en: cause }) };
  }
}

const REMEDY = "Write the reply yourself, or change the template.";

export function missingValue(name: string): Problem {
  const phrases = { name: valueName(name) };
  const message = `The template needs ${phrases.name.en}, and this mail has no value for it.`;
  return { code: "missing-value", message, remedy: REMEDY, values: { name }, phrases, lacksData: true };
}

function templateFailed(reason: Phrase): Problem {
  const message = `The template could not be filled in: ${reason.en}.`;
  return { code: "template-failed", message, remedy: REMEDY, values: { reason: reason.en }, phrases: { reason } };
}

/** Liquid prints null and the empty string as nothing, but refuses what is undefined. */
function withoutBlanks(value: unknown): unknown {
  if (value === null || (typeof value === "string" && value.trim() === "")) return undefined;
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withoutBlanks(field)]));
}
