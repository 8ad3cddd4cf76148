import { z } from "zod";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { nextStep } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import { defineStep, type Exit } from "./step.ts";

const LENGTHS = { minutes: MINUTE, hours: HOUR, days: DAY };
const UNITS = {
  minutes: { en: "minutes", cs: "minuty" },
  hours: { en: "hours", cs: "hodiny" },
  days: { en: "days", cs: "dny" },
};
const ENDS = {
  answer: { en: "They answer, or the time is up", cs: "Odpoví, nebo uplyne čas" },
  time: { en: "The time is up", cs: "Uplyne čas" },
};

const ANSWERED: Exit = {
  outcome: "answered",
  label: { en: "They answered", cs: "Přišla odpověď" },
  path: ["answered"],
  newMail: true,
  unconnected: { code: "they-answered", message: "They answered.", remedy: "Write the reply yourself, or close it." },
};

export function durationOf({ amount, unit }: { amount: number; unit: keyof typeof LENGTHS }): number {
  return amount * LENGTHS[unit];
}

export const wait = defineStep({
  kind: "wait",
  title: { en: "Wait", cs: "Počkat" },
  description: {
    en: "Pauses for a time, or until the other side answers.",
    cs: "Počká určitou dobu, nebo dokud druhá strana neodpoví.",
  },
  settings: z.strictObject({
    amount: field(z.number().int().min(1).max(1000), { widget: "number", label: { en: "How long", cs: "Jak dlouho" } }),
    unit: field(choiceOf(UNITS).default("days"), {
      widget: "choice",
      label: { en: "Unit", cs: "Jednotka" },
      options: UNITS,
    }),
    until: field(choiceOf(ENDS).default("answer"), {
      widget: "choice",
      label: { en: "Go on when", cs: "Pokračovat, když" },
      options: ENDS,
    }),
    next: nextStep,
    answered: nextStep,
  }),
  starting: () => ({ amount: 3, unit: "days" }),
  exits: ({ until }) => [
    ...(until === "answer" ? [ANSWERED] : []),
    { outcome: "next", label: { en: "Time is up", cs: "Čas uplynul" }, path: ["next"] },
  ],
  summary({ amount, unit, until }) {
    const format = { style: "unit", unit: unit.slice(0, -1), unitDisplay: "long" } as const;
    const [en, cs] = ["en", "cs"].map((language) => amount.toLocaleString(language, format));
    return until === "answer"
      ? { en: `Waits up to ${en} for an answer.`, cs: `Čeká na odpověď, lhůta: ${cs}.` }
      : { en: `Waits ${en}.`, cs: `Čeká, lhůta: ${cs}.` };
  },
  rungs: () => ["rule"],
  waits: true,
  run: ({ amount, unit, until }, { now }) => ({
    wait: {
      until: now + durationOf({ amount, unit }),
      onTime: "next",
      onAnswer: until === "answer" ? "answered" : undefined,
    },
  }),
});
