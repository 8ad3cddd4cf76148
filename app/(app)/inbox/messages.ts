import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox", {
  undone: "Undone",
  deciding: "Saving your decision…",
  unfinished: "Unfinished",
  open: "Open",
  notDone: "Not done: {cause}",
  back: "Back to the list",
  next: "Next conversation",
  previous: "Previous conversation",
  noSender: "(no sender)",
  sample: "Sample",
  sampleHint: "Sample mail. Nothing you approve here is sent.",
  nothingOpen: "No conversation is open",
  keysHint: "Press ? to see every shortcut.",
  conversation: "Conversation",
  present: "{names} {count, plural, one {has} other {have}} this open",
  changed: {
    mail: "New mail has come into this conversation.",
    edited: "{name} changed this draft.",
    decided: "{name} already decided this.",
    other: "This conversation has changed.",
    show: "Show the latest",
  },
});
