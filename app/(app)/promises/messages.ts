import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("promises", {
  title: "Promises",
  description: "What your replies promised by a date. Each conversation comes back on its day.",
  list: { open: "Open", offered: "Found in sent replies", kept: "Kept lately" },
  empty: "No open promises. When a reply names a date, Sortroom offers to bring it back then.",
  offer: "Bring it back on {day}",
  returns: "Comes back on {day}, once sent",
  due: "{days, plural, =0 {Due today} =1 {Due tomorrow} other {Due {day}}}",
  overdue: "Was due {day}",
  keep: "Kept",
  move: "Move",
  reopen: "Reopen",
  decline: "No need",
  add: "Add a promise",
  which: "Which day?",
  day: "Day",
  dayHint: "In the mailbox's time zone. If it is closed then, the conversation comes back on the last open day before.",
  bringBack: "Bring it back then",
  done: { kept: "Marked as kept", declined: "It will not come back" },
  takeBack: "Undo",
});
