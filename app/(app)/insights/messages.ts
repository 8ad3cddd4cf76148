import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    title: "Insights",
    description: "What your mail costs, how it ends, and what could move down the ladder.",
    tab: { overview: "Overview", proposals: "Proposals", earned: "Earned sending" },
  },
  cs: {
    title: "Přehledy",
    description: "Kolik vaše pošta stojí, jak dopadá a co by mohlo sestoupit o příčku níž.",
    tab: { overview: "Souhrn", proposals: "Návrhy", earned: "Samostatné odesílání" },
  },
});
