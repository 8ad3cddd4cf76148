import icon from "@lucide/icons/icons/circle-check";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { defineStep } from "./step.ts";

export const close = defineStep({
  kind: "close",
  title: "No reply needed",
  icon,
  tone: "acts",
  description: "Closes the mail without a reply, so nobody has to look at it.",
  settings: z.strictObject({}),
  starting: () => ({}),
  exits: () => [],
  summary: () => phrase("Closes the mail without a reply."),
  closes: true,
  rungs: () => ["rule"],
  run: () => ({ end: true }),
});
