import moveIcon from "@lucide/icons/icons/folder-input";
import markReadIcon from "@lucide/icons/icons/mail-open";
import labelIcon from "@lucide/icons/icons/tag";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";

const name = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^(?!\\)\P{C}*$/u, "Use plain text on one line, with no backslash at its start");

export const label = defineStep({
  kind: "label",
  title: "Label",
  icon: labelIcon,
  tone: "acts",
  description: "Labels the mail in your mailbox.",
  settings: z.strictObject({
    label: field(name, { widget: "text", label: { en: "Label", key: "Label (its name)" } }),
    next: nextStep,
  }),
  starting: (say) => ({ label: say("Important") }),
  exits: () => [NEXT_EXIT],
  summary: ({ label }) => phrase("Labels the mail “{label}”.", { label }),
  effect: ({ label }) => ({ kind: "label", target: label }),
  rungs: () => ["rule"],
  run: ({ label }) => ({ outcome: "next", action: { type: "label", label } }),
});

export const move = defineStep({
  kind: "move",
  title: "Move",
  icon: moveIcon,
  tone: "acts",
  description: "Moves the mail to a folder of your mailbox.",
  settings: z.strictObject({
    folder: field(name, { widget: "text", label: "Folder" }),
    next: nextStep,
  }),
  starting: (say) => ({ folder: say("Archive") }),
  exits: () => [NEXT_EXIT],
  summary: ({ folder }) => phrase("Moves the mail to “{folder}”.", { folder }),
  effect: ({ folder }) => ({ kind: "move", target: folder }),
  rungs: () => ["rule"],
  run: ({ folder }) => ({ outcome: "next", action: { type: "move", folder } }),
});

export const markRead = defineStep({
  kind: "mark-read",
  title: "Mark as read",
  icon: markReadIcon,
  tone: "acts",
  description: "Marks the mail as read in your mailbox.",
  settings: z.strictObject({ next: nextStep }),
  starting: () => ({}),
  exits: () => [NEXT_EXIT],
  summary: () => phrase("Marks the mail as read."),
  effect: () => ({ kind: "mark-read" }),
  rungs: () => ["rule"],
  run: () => ({ outcome: "next", action: { type: "mark-read" } }),
});
