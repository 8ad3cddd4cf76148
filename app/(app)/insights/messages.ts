import { defineMessages } from "#platform/base/languages.ts";

export const messages = defineMessages("insights", {
  title: "Insights",
  description: "What your mail costs, how it ends, and what could move down the ladder.",
  tab: { overview: "Overview", proposals: "Proposals", earned: "Earned sending" },
});
