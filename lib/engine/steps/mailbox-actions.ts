import { z } from "zod";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { FAULTS } from "./faults.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";

const name = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^(?!\\)\P{C}*$/u, FAULTS.plainLine.en);

export const label = defineStep({
  kind: "label",
  title: { en: "Label", cs: "Přidat štítek" },
  description: { en: "Labels the mail in your mailbox.", cs: "Označí zprávu ve vaší schránce štítkem." },
  settings: z.strictObject({
    label: field(name, { widget: "text", label: { en: "Label", cs: "Štítek" } }),
    next: nextStep,
  }),
  starting: (language) => ({ label: { en: "Important", cs: "Důležité" }[language] }),
  exits: () => [NEXT_EXIT],
  summary: ({ label }) => ({ en: `Labels the mail “${label}”.`, cs: `Přidá zprávě štítek „${label}“.` }),
  rungs: () => ["rule"],
  run: ({ label }) => ({ outcome: "next", action: { type: "label", label } }),
});

export const move = defineStep({
  kind: "move",
  title: { en: "Move", cs: "Přesunout" },
  description: { en: "Moves the mail to a folder of your mailbox.", cs: "Přesune zprávu do složky ve vaší schránce." },
  settings: z.strictObject({
    folder: field(name, { widget: "text", label: { en: "Folder", cs: "Složka" } }),
    next: nextStep,
  }),
  starting: (language) => ({ folder: { en: "Archive", cs: "Archiv" }[language] }),
  exits: () => [NEXT_EXIT],
  summary: ({ folder }) => ({ en: `Moves the mail to “${folder}”.`, cs: `Přesune zprávu do složky „${folder}“.` }),
  rungs: () => ["rule"],
  run: ({ folder }) => ({ outcome: "next", action: { type: "move", folder } }),
});

export const markRead = defineStep({
  kind: "mark-read",
  title: { en: "Mark as read", cs: "Označit jako přečtené" },
  description: { en: "Marks the mail as read in your mailbox.", cs: "Označí zprávu ve vaší schránce jako přečtenou." },
  settings: z.strictObject({ next: nextStep }),
  starting: () => ({}),
  exits: () => [NEXT_EXIT],
  summary: () => ({ en: "Marks the mail as read.", cs: "Označí zprávu jako přečtenou." }),
  rungs: () => ["rule"],
  run: () => ({ outcome: "next", action: { type: "mark-read" } }),
});
