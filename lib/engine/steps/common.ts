import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { choiceOf, field } from "./form.ts";
import type { Exit, StepResult } from "./step.ts";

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
  message: "The flow leaves this mail to a model, and none is set.",
  remedy: "Write the reply yourself, or choose a model in Settings.",
};

/** A problem sends the mail to a person. An outage is thrown on, so that the run waits and retries. */
export function handOverFor(error: unknown): StepResult {
  if (isSortroomError(error) && error.kind !== "unavailable") return { handOver: error.problem };
  throw error;
}
