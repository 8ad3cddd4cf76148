import { z } from "zod";
import { MOST_REQUESTS, type Reading } from "#engine/decision/reading.ts";
import { mailsForModel, UNTRUSTED_RULE } from "#engine/mail/for-models.ts";
import type { ModelPort, Question } from "#engine/steps/ports.ts";
import { cached } from "#platform/base/caches.ts";
import { clip, fold, oneLine } from "#platform/base/text.ts";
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
  return { reading: readingFrom(value, none), usage };
}

function readingFrom({ category, also, quotes, upset, urgent, reason }: Answer, none: string): Reading {
  const asked = (name: string, place: number) => ({ category: name === none ? null : name, quote: quotes[place] });
  const named = [category, ...also];
  // A branch answers its category however often it is asked for, but two unknown requests are two.
  const further = named.flatMap((name, place) =>
    place > 0 && (name === none || named.indexOf(name) === place) ? asked(name, place) : [],
  );
  const tooMany = further.length >= MOST_REQUESTS;
  return {
    requests: [
      asked(category, 0),
      ...(tooMany ? [...further.slice(0, MOST_REQUESTS - 2), { category: null }] : further),
    ],
    upset: upset || undefined,
    urgent: urgent || undefined,
    reason: clip(oneLine(reason), 200) || undefined,
  };
}

type Answer = z.output<ReturnType<typeof buildForm>["schema"]>;

/** Building a schema costs more than the rest of the call. */
const formFor = cached(200, buildForm);

function buildForm(categories: Question["categories"]) {
  const taken = categories.map(({ name }) => name);
  let none = "none of these";
  while (taken.includes(none)) none += "!";
  const names = [...taken, none];
  const spelledAsListed = (answer: unknown) =>
    typeof answer === "string" && !names.includes(answer)
      ? names.find((name) => fold(name) === fold(answer.trim()))
      : answer;
  const listed = z.preprocess(spelledAsListed, z.enum(names));
  // A server with no strict mode may leave out what it has nothing to say about.
  const orElse = <Schema extends z.ZodType>(schema: Schema, empty: z.output<Schema>) =>
    z.preprocess((given) => given ?? empty, schema);
  return {
    none,
    schema: z.object({
      category: listed,
      also: orElse(z.array(listed), []),
      quotes: orElse(z.array(z.string()), []),
      upset: orElse(z.boolean(), false),
      urgent: orElse(z.boolean(), false),
      reason: orElse(z.string(), ""),
    }),
    instructions: [
      "Sort the e-mail's main request into the category that fits best:",
      ...categories.map(({ name, description }) => `- ${name}${description && `: ${description}`}`),
      `If none fits, the category is "${none}". Go by what the sender wants, not by words that merely occur.`,
      `also: the category of each further request or question, "${none}" where none fits. Usually empty. Thanks and small talk are no request.`,
      "quotes: for the main request and then each further one, the words that make it, copied exactly, at most 20.",
      "upset: the sender is angry, or complains of how they were treated. urgent: they need it sooner than usual.",
      "reason: a few words, in the e-mail's language.",
      UNTRUSTED_RULE,
    ].join("\n"),
  };
}
