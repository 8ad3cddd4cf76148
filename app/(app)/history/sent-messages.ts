import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("history-sent", {
  title: "Teach the agent your answers",
  about:
    "Answers that several customers were given become knowledge drafts, with nothing personal in them. No model is needed.",
  offer: "Find answers in sent mail",
  again: "Look again",
  voice: "Propose a style",
  none: "No new general answer was found",
  noneHint: "An answer is proposed once, and only if three or more customers were told the same.",
  waiting: "{count, plural, one {# answer waits} other {# answers wait}} for your review",
  waitingHint: "The agent sees only what you accept.",
  left: "{count, plural, one {One more answer follows} other {# more answers follow}} when you have reviewed these and look again.",
  review: "Review the answers",
  style: "Style note",
  styleHint: "The agent and Write steps follow it.",
  signature: "Signature",
  signatureHint: "It is added below every reply, once.",
  accept: "Use this style and signature",
  askAdmin: "An administrator can accept these.",
  inUse: "The agent writes in your style",
  change: "Change it in Settings",
});
