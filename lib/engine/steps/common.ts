import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { choiceOf, field } from "./form.ts";
import type { Exit, Phrase } from "./step.ts";

export const nextStep = field(z.string().optional(), { widget: "step", label: { en: "Next step", cs: "Další krok" } });

export const NEXT_EXIT: Exit = { outcome: "next", path: ["next"] };

export const OTHERWISE: Phrase = { en: "Otherwise", cs: "Jinak" };

/** The user's own words, which read the same in every language. */
export function asTyped(text: string): Phrase {
  return { en: text, cs: text };
}

const SEND_MODES = {
  "after-approval": { en: "After a person approves", cs: "Po schválení člověkem" },
  automatic: { en: "Automatically", cs: "Automaticky" },
};

export const sendMode = field(choiceOf(SEND_MODES).default("after-approval"), {
  widget: "choice",
  label: { en: "Send", cs: "Odeslat" },
  help: {
    en: "Anything that a model wrote still waits for approval.",
    cs: "Cokoli napsal model, čeká na schválení vždy.",
  },
  options: SEND_MODES,
});

export const secretName = z.string().min(1).max(100).optional();

export const NO_MODEL: Problem = {
  code: "no-model",
  message: "This step needs a model, and none is set.",
  remedy: "Write the reply yourself, or choose a model in Settings.",
};

/** Keeps what is slow to derive from a step's settings for as long as its flow is compiled. */
export function perSettings<Settings extends object, Value>(derive: (settings: Settings) => Value) {
  const values = new WeakMap<Settings, Value>();
  return (settings: Settings): Value => {
    const value = values.get(settings) ?? derive(settings);
    values.set(settings, value);
    return value;
  };
}
