import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    which: "Mailboxes",
    help: "Only these mailboxes can use it, and only people who work in them see it.",
    every: "All mailboxes, later ones too",
    all: "All mailboxes",
    none: "No mailbox",
    required: "Choose at least one mailbox.",
    title: "Share {name}",
    change: "Choose mailboxes",
    save: "Save",
  },
  cs: {
    which: "Schránky",
    help: "Používat to mohou jen tyto schránky a vidí to jen lidé, kteří v nich pracují.",
    every: "Všechny schránky, i budoucí",
    all: "Všechny schránky",
    none: "Žádná schránka",
    required: "Vyberte alespoň jednu schránku.",
    title: "Sdílení: {name}",
    change: "Vybrat schránky",
    save: "Uložit",
  },
});
