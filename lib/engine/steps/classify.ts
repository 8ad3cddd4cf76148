import icon from "@lucide/icons/icons/shapes";
import { z } from "zod";
import { readByShape, type Topic } from "#engine/decision/asking.ts";
import type { Route } from "#engine/decision/decide.ts";
import { withQuotes } from "#engine/decision/quotes.ts";
import { isOrdinary, type Reading, readingOf, sentencesIn, stemsOf } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { perObject } from "#platform/base/caches.ts";
import { asTyped, phrase } from "#platform/base/phrase.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { nextStep, OTHERWISE } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import { keywordFinder } from "./keywords.ts";
import type { Care, LearnedPort, Question } from "./ports.ts";
import { defineStep, type Report, type StepContext, type StepResult } from "./step.ts";
import { writtenIn } from "./variables.ts";

const keyword = z.string().refine((text) => wordsOf(text).length > 0, "A keyword needs a letter or a digit");

const ROUTES: Record<Route, string> = {
  workflow: "Its branch",
  agent: "The agent",
  person: "People only",
};

const CARES: Record<Care, string> = {
  thrifty: "Thrifty: the fewest model calls",
  balanced: "Balanced: the model reads what is in doubt",
  careful: "Careful: the model reads more",
  "always-ask": "Strictest: the model reads every mail",
};

const category = z.strictObject({
  description: field(z.string().default(""), {
    widget: "long-text",
    label: "What belongs here",
    help: "The model reads this to decide.",
  }),
  keywords: field(z.array(keyword).default([]), {
    widget: "keywords",
    label: "Keywords",
    help: "Whole words, or stems such as refund*. With a model, a keyword decides by itself once it has proved right.",
  }),
  route: field(choiceOf(ROUTES).default("workflow"), {
    widget: "choice",
    label: "Answered by",
    options: ROUTES,
    inline: true,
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
  care: field(choiceOf(CARES).default("balanced"), {
    widget: "choice",
    label: "Care",
    help: "More care catches more second requests, and costs more calls. Replay shows what each would do.",
    options: CARES,
  }),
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
    ...Object.entries(categories).map(([name, { route }]) => ({
      category: name,
      route,
      outcome: `category:${name}`,
      label: asTyped(name),
      path: ["categories", name, "next"],
    })),
    {
      outcome: "otherwise",
      category: null,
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
    const question = questionFor(settings, context);
    const { keyword } = question;
    const byKeyword = { detail: keyword && { keyword: keyword.keyword } };
    if (mail.automated) return sortedInto(keyword?.category ?? null, byKeyword);
    // With no model to audit a keyword, or nowhere to keep its record, only the shape of the mail can check it.
    if (keyword && !(ports.model && (ports.learned || settings.care === "always-ask"))) {
      const reading = readByShape(keyword.category, question.mails, topicsOf(settings).get(keyword.category));
      if (!ports.model || (isOrdinary(reading) && !reading.aside)) return sortedInto(reading, byKeyword);
    }
    const known = await byLearning(question, context, ports.learned?.guess);
    return known ?? (ports.model || ports.learned?.guessSlowly ? { work: true } : sortedInto(null, {}));
  },

  async work(settings, context) {
    const { model, learned } = context.ports;
    const question = questionFor(settings, context);
    // In a backlog, the mails ahead of this one may have taught it the answer by now.
    const known = await byLearning(question, context, learned?.guessSlowly ?? learned?.guess);
    if (known || !model) return known ?? sortedInto(null, {});
    const { reading, usage } = await model.classify(question);
    const requests = withQuotes(reading.requests, sentencesIn(question.mails), topicsOf(settings));
    await learned?.learn(question, reading);
    return sortedInto({ ...reading, requests }, { rung: "model", usage });
  },
});

async function byLearning(question: Question, { ports: { model } }: StepContext, ask?: LearnedPort["guess"]) {
  if (model && question.care === "always-ask") return undefined;
  const guess = await ask?.(question, model !== undefined);
  return guess && sortedInto(guess.category, { rung: guess.rung, detail: guess.detail });
}

/** The result of a `classify` step, whoever decided it. A category alone stands for an ordinary mail. */
export function sortedInto(read: Reading | string | null, report: Report): StepResult {
  const reading = typeof read === "string" || read === null ? readingOf(read) : read;
  const [{ category, quote }] = reading.requests;
  const told = {
    ...report,
    reading: isOrdinary(reading) && !quote && !reading.reason && !reading.aside ? undefined : reading,
  };
  if (category === null) return { ...told, outcome: "otherwise" };
  return {
    ...told,
    outcome: `category:${category}`,
    category,
    set: { category: { value: category, origin: "template" } },
  };
}

export function questionFor(
  settings: Settings,
  { step, unanswered }: Pick<StepContext, "step" | "unanswered">,
): Question {
  return {
    step,
    mails: unanswered,
    categories: Object.entries(settings.categories).map(([name, { description }]) => ({ name, description })),
    care: settings.care,
    keyword: keywordIn(settings)(unanswered),
  };
}

const topicsOf = perObject(
  ({ categories }: Settings) =>
    new Map(
      Object.entries(categories).map(([name, { description, keywords }]): [string, Topic] => [
        name,
        { stems: new Set(stemsOf([name, description, ...keywords].join(" "))), find: keywordFinder(keywords) },
      ]),
    ),
);

/** A dry run asks about the same mails in the quick part and in the slow one. */
const keywordIn = perObject((settings: Settings) => perObject((mails: Mail[]) => onlyKeyword(settings, mails)));

function onlyKeyword(settings: Settings, mails: Mail[]): Question["keyword"] {
  if (Object.values(settings.categories).every(({ keywords }) => keywords.length === 0)) return undefined;
  const text = fold(writtenIn(mails));
  const matches = [...topicsOf(settings)].flatMap(([category, { find }]) => {
    const { keyword } = find(text) ?? {};
    return keyword ? { category, keyword } : [];
  });
  return matches.length === 1 ? matches[0] : undefined;
}
