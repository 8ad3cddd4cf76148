import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("insights", {
  title: "Insights",
  description: "What your mail costs, how it ends, and what could move down the ladder.",
  tab: { overview: "Overview", proposals: "Proposals", earned: "Earned sending" },
});
