import { Liquid, type Template } from "liquidjs";
import { z } from "zod";
import { messageOf, type Problem } from "../base/errors.ts";
import type { Origin, StepContext, Variables } from "./step.ts";

/** `templates` is empty so that `include` and `render` can read no file. */
const liquid = new Liquid({
  templates: {},
  strictFilters: true,
  strictVariables: true,
  lenientIf: true,
  ownPropertyOnly: true,
  parseLimit: 100_000,
  renderLimit: 500,
  memoryLimit: 5_000_000,
});

export const templateText = z
  .string()
  .min(1)
  .superRefine((text, check) => {
    try {
      liquid.parse(text);
    } catch (error) {
      check.addIssue(`The template cannot be read: ${messageOf(error)}`);
    }
  });

export interface Rendered {
  text: string;
  origins: Origin[];
  /** The values from the mail that the text repeats. */
  echoes: string[];
}

const parsed = new Map<string, { parts: Template[]; paths: string[][] }>();

function parse(template: string) {
  if (parsed.size > 1000) parsed.clear();
  let entry = parsed.get(template);
  if (!entry) {
    const parts = liquid.parse(template);
    const paths = liquid.globalVariableSegmentsSync(parts, { partials: false }).map((segments) => segments.map(String));
    entry = { parts, paths };
    parsed.set(template, entry);
  }
  return entry;
}

/** Fills in a template, or says which value is missing. A customer never gets a blank. */
export function renderTemplate(template: string, context: StepContext): Rendered | { missing: Problem } {
  const { parts, paths } = parse(template);
  const variables = { ...builtInVariables(context), ...context.variables };
  const origins = new Set<Origin>(["template"]);
  const echoes: string[] = [];
  const scope: Record<string, unknown> = {};
  for (const [name = "", field] of paths) {
    const variable = Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (!variable) continue;
    const { value, origin } = variable;
    scope[name] = withoutBlanks(value);
    origins.add(origin);
    if (origin !== "mail") continue;
    const used = typeof value !== "object" ? [value] : field && field in value ? [value[field]] : Object.values(value);
    echoes.push(...used.map(String));
  }
  try {
    return { text: liquid.renderSync(parts, scope), origins: [...origins], echoes };
  } catch (error) {
    const name = /undefined variable: ([^\s,]+)/.exec(messageOf(error))?.[1];
    const remedy = "Write the reply yourself, or change the template.";
    return {
      missing: name
        ? {
            code: "missing-value",
            message: `The template needs ${name}, and this mail has no value for it.`,
            remedy,
            values: { name },
          }
        : { code: "template-failed", message: `The template could not be filled in: ${messageOf(error)}.`, remedy },
    };
  }
}

function builtInVariables({ mail, mailbox }: StepContext): Variables {
  const { name = "", address = "" } = mail.replyTo ?? {};
  // Many people send with no name, and a greeting should not fail for that.
  const sender = { name: name || address.split("@")[0], address };
  return {
    sender: { value: sender, origin: "mail" },
    mail: { value: { subject: mail.subject, text: mail.newText }, origin: "mail" },
    mailbox: { value: { address: mailbox.address, name: mailbox.senderName }, origin: "template" },
  };
}

/** Liquid prints null and the empty string as nothing, but refuses what is undefined. */
function withoutBlanks(value: unknown): unknown {
  if (value === null || (typeof value === "string" && value.trim() === "")) return undefined;
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withoutBlanks(field)]));
}
