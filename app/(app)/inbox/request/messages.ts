import { defineMessages } from "@/app/_i18n/messages.ts";

export const messages = defineMessages({
  en: {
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
    edit: "Edit",
    approved: "Allowed. {name} runs in a few seconds.",
    denied: "Denied. The agent goes on without it.",
    answered: "Answered. The agent goes on.",
  },
  cs: {
    call: "Agent chce použít nástroj",
    question: "Agent se ptá",
    reason: "Jeho důvod",
    pinned: "Nastavuje Sortroom; agent to změnit nemůže.",
    badValue: "Toto není platná hodnota. Napište číslo, true, false, nebo JSON.",
    note: "Případná poznámka pro agenta",
    answer: "Vaše odpověď",
    earlier:
      "Nástroj {name} už byl v této konverzaci volán, {when}: {outcome, select, done {proběhl} failed {selhal} other {výsledek je nejistý}}.",
    approve: "Povolit volání",
    deny: "Zamítnout",
    send: "Odpovědět",
    edit: "Upravit",
    approved: "Povoleno. Nástroj {name} se za pár sekund spustí.",
    denied: "Zamítnuto. Agent pokračuje bez toho.",
    answered: "Zodpovězeno. Agent pokračuje.",
  },
});
