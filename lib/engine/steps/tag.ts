import icon from "@lucide/icons/icons/flag";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";
import { MOST_TAGS, PRIORITIES, type Priority } from "./triage.ts";

export const tagName = z
  .string()
  .trim()
  .min(1)
  .max(40)
  .regex(/^[^\p{Cc},;]*$/u, "Use plain text on one line, with no comma or semicolon");

const PRIORITY_NAMES: Record<Priority, string> = {
  urgent: "Urgent priority",
  high: "High priority",
  normal: "Normal priority",
  low: "Low priority",
};

export const tag = defineStep({
  kind: "tag",
  title: "Tag and prioritise",
  icon,
  tone: "acts",
  description: "Tags the conversation in the inbox, and sets its priority.",
  settings: z.strictObject({
    tags: field(z.array(tagName).max(MOST_TAGS).default([]), { widget: "words", label: "Tags" }),
    priority: field(z.enum(PRIORITIES).optional(), {
      widget: "choice",
      label: "Priority",
      help: "A priority that an earlier step raised is not lowered, and one that a person chose stays.",
      options: PRIORITY_NAMES,
    }),
    next: nextStep,
  }),
  starting: () => ({}),
  exits: () => [NEXT_EXIT],
  summary({ tags, priority }) {
    const values = { tags: tags.join(", "), priority: phrase(PRIORITY_NAMES[priority ?? "normal"]) };
    if (tags.length === 0) return priority ? values.priority : phrase("Sets no tag or priority yet.");
    return priority ? phrase("Tags it “{tags}”. {priority}.", values) : phrase("Tags it “{tags}”.", values);
  },
  effect: ({ tags, priority }) => ({ kind: "tag", target: tags.toSorted().join(", "), priority }),
  rungs: () => ["rule"],
  run: ({ tags, priority }) => ({ outcome: "next", triage: { tags, priority } }),
});
