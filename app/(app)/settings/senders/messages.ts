import { defineMessages } from "@/app/_i18n/messages.ts";

export const messages = defineMessages({
  en: {
    title: "Senders",
    description: "Who is blocked, and whose mail no model sees. To add somebody, open their mail and use the ⋯ menu.",
    undo: "Undo",
    erased: "An erased address ({mark})",
    blocked: {
      title: "Blocked",
      help: "Their mail is filed under Automated, and no flow runs on it.",
      empty: "Nobody is blocked.",
      lift: "Unblock",
      liftFor: "Unblock {address}",
      lifted: "{address} is no longer blocked",
    },
    noModel: {
      title: "Kept from models",
      help: "Their mail is left to rules, the learned rung and people. Assistants cannot read it.",
      empty: "Nobody’s mail is kept from models.",
      lift: "Allow models",
      liftFor: "Allow models for {address}",
      lifted: "A model may now see mail from {address}",
    },
  },
  cs: {
    title: "Odesílatelé",
    description: "Kdo je blokován a čí poštu nevidí žádný model. Dalšího přidáte v nabídce ⋯ u jeho zprávy.",
    undo: "Vrátit",
    erased: "Vymazaná adresa ({mark})",
    blocked: {
      title: "Blokovaní",
      help: "Jejich pošta se řadí mezi automatickou a neběží nad ní žádný postup.",
      empty: "Nikdo není blokován.",
      lift: "Odblokovat",
      liftFor: "Odblokovat {address}",
      lifted: "Adresa {address} už není blokována",
    },
    noModel: {
      title: "Skrytí před modely",
      help: "Jejich poštu řeší jen pravidla, naučený klasifikátor a lidé. Asistenti ji číst nemohou.",
      empty: "Ničí pošta není před modely skrytá.",
      lift: "Povolit modely",
      liftFor: "Povolit modely pro {address}",
      lifted: "Poštu z adresy {address} už model vidět smí",
    },
  },
});
