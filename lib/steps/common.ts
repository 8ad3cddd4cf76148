import { z } from "zod";
import type { Problem } from "../base/errors.ts";
import type { Exit } from "./step.ts";

export const nextStep = z.string().optional();

export const NEXT_EXIT: Exit = { outcome: "next", path: ["next"] };

export const sendMode = z.enum(["after-approval", "automatic"]).default("after-approval");

export const NO_MODEL: Problem = {
  code: "no-model",
  message: "This step needs a model, and none is set.",
  remedy: "Write the reply yourself, or choose a model in Settings.",
};
