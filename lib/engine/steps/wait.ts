import icon from "@lucide/icons/icons/clock";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { nextStep } from "./common.ts";
import { hashOf } from "./effect.ts";
import { choiceOf, field } from "./form.ts";
import { defineStep, type Exit } from "./step.ts";

const LENGTHS = { minutes: MINUTE, hours: HOUR, days: DAY };
const UNITS = {
  minutes: "minutes",
  hours: "hours",
  days: "days",
};
const ENDS = {
  answer: "They answer, or the time is up",
  time: "The time is up",
};

const ANSWERED: Exit = {
  outcome: "answered",
  label: phrase("They answered"),
  path: ["answered"],
  newMail: true,
  unconnected: { code: "they-answered", message: "They answered.", remedy: "Write the reply yourself, or close it." },
};

function durationOf({ amount, unit }: { amount: number; unit: keyof typeof LENGTHS }): number {
  return amount * LENGTHS[unit];
}

export const wait = defineStep({
  kind: "wait",
  title: "Wait",
  icon,
  tone: "decides",
  description: "Pauses for a time, or until the other side answers.",
  settings: z.strictObject({
    amount: field(z.number().int().min(1).max(1000), { widget: "number", label: "How long" }),
    unit: field(choiceOf(UNITS).default("days"), { widget: "choice", label: "Unit", options: UNITS }),
    until: field(choiceOf(ENDS).default("answer"), { widget: "choice", label: "Go on when", options: ENDS }),
    next: nextStep,
    answered: nextStep,
  }),
  starting: () => ({ amount: 3, unit: "days" }),
  exits: ({ until }) => [
    ...(until === "answer" ? [ANSWERED] : []),
    { outcome: "next", label: phrase("Time is up"), path: ["next"] },
  ],
  summary({ amount, unit, until }) {
    const format = { style: "unit", unit: unit.slice(0, -1), unitDisplay: "long" } as const;
    const time = { en: amount.toLocaleString("en", format), key: "{amount} {unit}", values: { amount, unit } };
    return until === "answer"
      ? phrase("Waits up to {time} for an answer.", { time })
      : phrase("Waits {time}.", { time });
  },
  effect: (settings) => ({ kind: "wait", duration: durationOf(settings), rest: hashOf(settings.until) }),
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
