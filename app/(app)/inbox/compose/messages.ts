import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/compose", {
  newMail: "New mail",
  aboutHint: "It shows beside this conversation, and so does its answer. {address} sees neither.",
  forward: "Forward",
  forwardHint: "A forward is no answer to {address}. You can add a note before it goes.",
  to: "To",
  which: "Mail",
  files: "Attachments",
});
