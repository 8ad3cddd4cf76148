import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/request", {
  call: "The agent asks to use a tool",
  question: "The agent has a question",
  reason: "Its reason",
  pinned: "Set by Sortroom; the agent cannot change it.",
  badValue: "This is not a valid value. Write a number, true, false, or JSON.",
  note: "Note for the agent, if any",
  answer: "Your answer",
  earlier:
    "{name} was already called in this conversation, {when}: {outcome, select, done {it ran} failed {it failed} other {its outcome is unclear}}.",
  approve: "Allow the call",
  deny: "Deny",
  send: "Answer",
  approved: "Allowed. {name} runs in a few seconds.",
  denied: "Denied. The agent goes on without it.",
  answered: "Answered. The agent goes on.",
});
