import { FORMAT_FILTER } from "./liquid.ts";
import type { StepContext } from "./step.ts";
import { renderTemplate } from "./template.ts";
import { senderLanguage } from "./variables.ts";

/** Fills in a template that a person will read, with its dates and amounts written as its language writes them. */
export async function renderProse(template: string, context: StepContext, language?: string) {
  if (language || !FORMAT_FILTER.test(template)) return renderTemplate(template, context, language);
  const { languageOf } = await import("#engine/mail/language.ts");
  const own = languageOf(template.replace(/\{[{%].*?[%}]\}/gs, " "));
  return renderTemplate(template, context, own ?? (await senderLanguage(context)) ?? undefined);
}
