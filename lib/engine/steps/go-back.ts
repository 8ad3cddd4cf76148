import icon from "@lucide/icons/icons/undo-2";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { NOT_CALLED } from "./called.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";

export const goBack = defineStep({
  kind: "go-back",
  title: "Go back",
  icon,
  tone: "acts",
  description: "Goes on in the flow that called this one, with all that was found here.",
  settings: z.strictObject({
    result: field(z.string().min(1).max(100).optional(), {
      widget: "text",
      label: "Result",
      help: "Such as found or not found. The calling step gets a branch for each.",
    }),
  }),
  starting: () => ({}),
  exits: () => [],
  summary: ({ result }) =>
    result ? phrase("Goes back with the result {result}.", { result }) : phrase("Goes back to the flow that called."),
  rungs: () => ["rule"],
  border: "out",
  // A call leaves this step out, so it runs only where nothing has called.
  run: (_settings, { trying }) => (trying ? { end: true } : { handOver: NOT_CALLED }),
});
