import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("senders", {
  title: "Senders",
  description: "Who is blocked, and whose mail no model sees. To add somebody, open their mail and use the ⋯ menu.",
  erased: "An erased address ({mark})",
  blocked: {
    title: "Blocked",
    help: "Their mail is filed under Automated, and no flow runs on it.",
    empty: "Nobody is blocked.",
    lift: "Unblock",
    liftFor: "Unblock {address}",
    lifted: "{address} is no longer blocked",
  },
  noModel: {
    title: "Kept from models",
    help: "Their mail is left to rules, what Sortroom has learned, and people. Assistants cannot read it.",
    empty: "Nobody’s mail is kept from models.",
    lift: "Allow models",
    liftFor: "Allow models for {address}",
    lifted: "A model may now see mail from {address}",
  },
});
