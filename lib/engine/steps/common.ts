import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { choiceOf, field } from "./form.ts";
import type { Exit } from "./step.ts";

export const nextStep = field(z.string().optional(), { widget: "step", label: "Next step" });

export const NEXT_EXIT: Exit = { outcome: "next", path: ["next"] };

export const OTHERWISE = phrase("Otherwise");

const SEND_MODES = {
  "after-approval": "After a person approves",
  automatic: "Automatically",
};

export const sendMode = field(choiceOf(SEND_MODES).default("after-approval"), {
  widget: "choice",
  label: "Send",
  help: "Anything that a model wrote still waits for approval.",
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
