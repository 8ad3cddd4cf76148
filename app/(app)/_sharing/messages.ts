import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("sharing", {
  help: "Only these mailboxes can use it, and only people who work in them see it.",
  every: "All mailboxes, later ones too",
  none: "No mailbox",
  required: "Choose at least one mailbox.",
  title: "Share {name}",
  change: "Choose mailboxes",
});
