import { defineMessages } from "#platform/base/languages.ts";

export const messages = defineMessages("sharing", {
  which: "Mailboxes",
  help: "Only these mailboxes can use it, and only people who work in them see it.",
  every: "All mailboxes, later ones too",
  all: "All mailboxes",
  none: "No mailbox",
  required: "Choose at least one mailbox.",
  title: "Share {name}",
  change: "Choose mailboxes",
});
