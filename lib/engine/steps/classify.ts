import icon from "@lucide/icons/icons/shapes";
import { z } from "zod";
import { asTyped, phrase } from "#platform/base/phrase.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { nextStep, OTHERWISE, perSettings } from "./common.ts";
import { field } from "./form.ts";
import { keywordFinder } from "./keywords.ts";
import type { Question } from "./ports.ts";
import { defineStep, type Report, type StepContext, type StepResult } from "./step.ts";
import { writtenIn } from "./variables.ts";

const keyword = z.string().refine((text) => wordsOf(text).length > 0, "A keyword needs a letter or a digit");

const category = z.strictObject({
  description: field(z.string().default(""), {
    widget: "long-text",
    label: "What belongs here",
    help: "The model reads this to decide.",
  }),
  keywords: field(z.array(keyword).default([]), {
    widget: "words",
    label: "Keywords",
    help: "Whole words, or stems such as refund*. They decide, at no cost, when only one category matches.",
  }),
  next: nextStep,
});

const settings = z.strictObject({
  categories: field(
    z
      .record(z.string().min(1).max(100), category)
      .refine((categories) => Object.keys(categories).length > 0, "Add at least one category"),
    {
      widget: "map",
      label: "Categories",
      item: { label: "Category", starting: {} },
    },
  ),
  otherwise: nextStep,
});

type Settings = z.output<typeof settings>;

export const classify = defineStep({
  kind: "classify",
  title: "Sort",
  icon,
  tone: "decides",
  description: "Picks a category by keywords, by what it has learned, or by asking the model.",
  settings,
  starting: (say) => ({ categories: { [say("question")]: {} } }),
  exits: ({ categories }) => [
    ...Object.keys(categories).map((name) => ({
      outcome: `category:${name}`,
      label: asTyped(name),
      path: ["categories", name, "next"],
    })),
    {
      outcome: "otherwise",
      label: OTHERWISE,
      path: ["otherwise"],
      unconnected: {
        code: "no-category",
        message: "It fits none of the categories.",
        remedy: "Pick a category, or write the reply yourself.",
      },
    },
  ],
  summary({ categories }) {
    const names = Object.keys(categories).join(", ");
    return phrase("Sorts mail into {names}.", { names });
  },
  sorts: true,
  categories: ({ categories }) => categories,
  rungs: ({ categories }) =>
    Object.values(categories).some(({ keywords }) => keywords.length > 0)
      ? ["rule", "learned", "model"]
      : ["learned", "model"],
  provides: () => [{ name: "category", origin: "template", except: "otherwise" }],
  question: ({ categories }) =>
    Object.entries(categories)
      .map(([name, { description }]) => JSON.stringify([name, description]))
      .sort(),

  async run(settings, context) {
    const { mail, ports } = context;
    const [match, ...others] = keywordMatches(settings, context);
    if (match && others.length === 0) return sortedInto(match.name, { detail: { keyword: match.keyword } });
    if (mail.automated) return sortedInto(null, {});
    return (await byLearning(settings, context)) ?? (ports.model ? { work: true } : sortedInto(null, {}));
  },

  async work(settings, context) {
    const { model, learned } = context.ports;
    if (!model) return sortedInto(null, {});
    // In a backlog, the mails ahead of this one may have taught it the answer by now.
    const known = await byLearning(settings, context);
    if (known) return known;
    const question = questionFor(settings, context);
    const { category, usage } = await model.classify(question);
    await learned?.learn(question, category);
    return sortedInto(category, { rung: "model", usage });
  },
});

async function byLearning(settings: Settings, context: StepContext): Promise<StepResult | undefined> {
  const { learned, model } = context.ports;
  const guess = await learned?.guess(questionFor(settings, context), model !== undefined);
  return guess && sortedInto(guess.category, { rung: "learned", detail: guess.detail });
}

/** The result of a `classify` step, whoever decided it. */
export function sortedInto(category: string | null, report: Report): StepResult {
  if (category === null) return { ...report, outcome: "otherwise" };
  return {
    ...report,
    outcome: `category:${category}`,
    category,
    set: { category: { value: category, origin: "template" } },
  };
}

export function questionFor(
  { categories }: Settings,
  { step, unanswered }: Pick<StepContext, "step" | "unanswered">,
): Question {
  return {
    step,
    mails: unanswered,
    categories: Object.entries(categories).map(([name, { description }]) => ({ name, description })),
  };
}

const findersOf = perSettings(({ categories }: Settings) =>
  Object.entries(categories)
    .filter(([, { keywords }]) => keywords.length > 0)
    .map(([name, { keywords }]) => ({ name, find: keywordFinder(keywords) })),
);

function keywordMatches(settings: Settings, { unanswered }: StepContext) {
  const finders = findersOf(settings);
  if (finders.length === 0) return [];
  const text = fold(writtenIn(unanswered));
  return finders.map(({ name, find }) => ({ name, keyword: find(text) })).filter(({ keyword }) => keyword);
}
