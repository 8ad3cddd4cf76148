import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("insights", {
  title: "Insights",
  description: "What your mail costs, how quickly it is answered, and what could be answered with less work.",
  tab: { overview: "Overview", team: "Team", proposals: "Proposals", earned: "Earned sending" },
});
