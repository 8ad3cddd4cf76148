import { z } from "zod";
import { fold, wordsOf } from "../base/text.ts";
import { nextStep } from "./common.ts";
import { keywordFinder } from "./keywords.ts";
import type { Question } from "./ports.ts";
import { defineStep, type Report, type StepContext, type StepResult } from "./step.ts";

const keyword = z.string().refine((text) => wordsOf(text).length > 0, "A keyword needs a letter or a digit");

const settings = z.strictObject({
  categories: z
    .record(
      z.string().min(1).max(100),
      z.strictObject({ description: z.string().default(""), keywords: z.array(keyword).default([]), next: nextStep }),
    )
    .refine((categories) => Object.keys(categories).length > 0, "Add at least one category"),
  otherwise: nextStep,
});

type Settings = z.output<typeof settings>;

export const classify = defineStep({
  kind: "classify",
  title: { en: "Sort", cs: "Roztřídit" },
  settings,
  exits: ({ categories }) => [
    ...Object.keys(categories).map((name) => ({ outcome: `category:${name}`, path: ["categories", name, "next"] })),
    {
      outcome: "otherwise",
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
    return { en: `Sorts mail into ${names}.`, cs: `Třídí poštu do kategorií ${names}.` };
  },
  rungs: ({ categories }) =>
    Object.values(categories).some(({ keywords }) => keywords.length > 0)
      ? ["rule", "learned", "model"]
      : ["learned", "model"],

  async run(settings, context) {
    const { mail, ports } = context;
    const [match, ...others] = keywordMatches(settings, context);
    if (match && others.length === 0) return sortedInto(match.name, { detail: { keyword: match.keyword } });
    if (mail.automated) return sortedInto(null, {});
    const guess = await ports.learned?.guess(questionFor(settings, context), ports.model !== undefined);
    if (guess) return sortedInto(guess.category, { rung: "learned", detail: guess.detail });
    return ports.model ? { work: true } : sortedInto(null, {});
  },

  async work(settings, context) {
    const { model, learned } = context.ports;
    if (!model) return sortedInto(null, {});
    const question = questionFor(settings, context);
    const { category, usage } = await model.classify(question);
    await learned?.learn(question, category);
    return sortedInto(category, { rung: "model", usage });
  },
});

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

const findersBySettings = new WeakMap<Settings, { name: string; find: ReturnType<typeof keywordFinder> }[]>();

function keywordMatches(settings: Settings, { unanswered }: StepContext) {
  const finders =
    findersBySettings.get(settings) ??
    Object.entries(settings.categories)
      .filter(([, { keywords }]) => keywords.length > 0)
      .map(([name, { keywords }]) => ({ name, find: keywordFinder(keywords) }));
  findersBySettings.set(settings, finders);
  if (finders.length === 0) return [];
  const text = fold(unanswered.map((mail) => `${mail.subject}\n${mail.newText}`).join("\n"));
  return finders.map(({ name, find }) => ({ name, keyword: find(text) })).filter(({ keyword }) => keyword);
}
