import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";

/** Notices hold counts and links, never mail: chat rooms and push topics are read more widely than the inbox. */
const WORDING = defineMessages("notices/sent", {
  waiting: "Mail waits for you",
  overdue: "A reply is overdue",
  "due-soon": "A reply is due soon",
  nearDeadline: "Near the deadline",
  sync: "A mailbox has stopped working",
  recovered: "A mailbox was down, and works again",
  notSyncing: "not syncing",
  notSending: "cannot send",
  budget: "The model budget is nearly spent",
  digest: "Your mail this morning",
  test: "This is a test",
  testText: "Sortroom's notices will arrive here.",
  approval: "To approve",
  person: "For a person",
  problem: "Problems",
  unanswered: "Unanswered past the deadline",
  received: "Received in the last 24 hours",
  sent: "Sent in the last 24 hours",
  daily: "Spent today",
  monthly: "Spent this month",
});

export const wordsIn = (language: string) => textsIn(language, WORDING);

export interface Notice {
  title: string;
  lines: string[];
  /** A page to open. Opening it decides nothing. */
  path: string;
}
