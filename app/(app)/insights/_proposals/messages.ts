import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("insights/proposals", {
  kind: "Often rewritten",
  about: "People edited or rejected it for {changed, number} of its last {correspondents, number} correspondents.",
  change: "Their rewrites agree on this text",
  toAgent: "Their rewrites have little in common, so the agent should write these replies.",
  current: "The template today",
  accept: "Add to the draft",
  nothingRuns: "Nothing changes until you publish.",
  dismiss: "Dismiss",
  decided: "Decided templates",
});
