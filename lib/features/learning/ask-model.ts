import { z } from "zod";
import { mailsForModel, UNTRUSTED_RULE } from "#engine/mail/for-models.ts";
import type { ModelPort, Question } from "#engine/steps/ports.ts";
import { fold } from "#platform/base/text.ts";
import type { CallLabel } from "#platform/models/metered-call.ts";
import type { Model } from "#platform/models/model.ts";

/** One call for one conversation: the mail is the user message, and the categories are the schema's `enum`. */
export async function askModel(
  model: Model,
  question: Question,
  label: Omit<CallLabel, "purpose"> = {},
): ReturnType<ModelPort["classify"]> {
  const { instructions, schema, none } = formFor(question.categories);
  const { value, usage } = await model.structured({
    ...label,
    purpose: "classify",
    step: question.step,
    instructions,
    prompt: mailsForModel(question.mails),
    schema,
  });
  return { category: value.category === none ? null : value.category, usage };
}

const MOST_FORMS = 200;
const forms = new Map<string, ReturnType<typeof buildForm>>();

/** Building a schema costs more than the rest of the call. */
function formFor(categories: Question["categories"]) {
  const key = JSON.stringify(categories);
  if (forms.size > MOST_FORMS) forms.clear();
  const form = forms.get(key) ?? buildForm(categories);
  forms.set(key, form);
  return form;
}

function buildForm(categories: Question["categories"]) {
  const taken = categories.map(({ name }) => name);
  let none = "none of these";
  while (taken.includes(none)) none += "!";
  const names = [...taken, none];
  const spelledAsListed = (answer: unknown) =>
    typeof answer === "string" && !names.includes(answer)
      ? names.find((name) => fold(name) === fold(answer.trim()))
      : answer;
  return {
    none,
    schema: z.object({ category: z.preprocess(spelledAsListed, z.enum(names)) }),
    instructions: [
      "Sort the e-mail into the one category that fits best:",
      ...categories.map(({ name, description }) => `- ${name}${description && `: ${description}`}`),
      `If none fits, the category is "${none}".`,
      UNTRUSTED_RULE,
    ].join("\n"),
  };
}
