import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/assist", {
  help: "Help with writing",
  ask: "Pick, or say what to change",
  write: "Turn these words into a reply",
  translate: "Translate into their language",
  translateInto: "Translate into English",
  wish: {
    better: "Correct and polish it",
    shorter: "Make it shorter",
    warmer: "Make it friendlier",
    formal: "Make it more formal",
  },
  own: "Rewrite: {wish}",
  empty: "Write a few words first, such as “refund sent, sorry”.",
  working: "The model is writing…",
  holds: "Holds a model's words.",
  unread:
    "{count, plural, one {The model did not get # mail of this thread whole.} other {The model did not get # mails of this thread whole.}}",
  typed: "You typed meanwhile, so your text stays. The model wrote:",
  use: "Use it",
  dismiss: "Dismiss",
  takeBack: "Undo",
  translateMail: "Translate",
  translation: "Translated by a model",
  summarise: "Summarise the thread",
  summary: "{count, plural, one {A model's summary of # mail} other {A model's summary of # mails}}",
  withheld:
    "{count, plural, one {# mail is left out, as its author is kept from models.} other {# mails are left out, as their authors are kept from models.}}",
  hide: "Hide",
});
