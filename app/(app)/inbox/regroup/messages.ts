import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/regroup", {
  find: "Merge with… or search for another",
  mergeHint:
    "A conversation with this address is merged into this one. Any other is only linked: you see both, and each keeps its own replies and data.",
  merge: "Merge · {when}",
  link: "Link · {address}",
  splitTitle: "Split the conversation",
  splitHint: "The ticked mails move to a new conversation, with our answers to them. Notes stay here.",
  split: "{count, plural, one {Move # mail} other {Move # mails}}",
  done: { merged: "Merged", linked: "Linked to {address}", unlinked: "Unlinked", split: "Moved to a new conversation" },
});
