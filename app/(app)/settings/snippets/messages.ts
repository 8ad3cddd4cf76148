import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("snippets", {
  title: "Snippets",
  description: "Text that your team writes again and again. Put one into a reply with the snippet button under it.",
  valuesHint: "Values are filled in as in a template: {values}, and what the flow has looked up.",
  add: "New snippet",
  removed: "Deleted “{name}”",
  newer: "A colleague’s newer text of “{name}”",
  replace: "Replace it with mine",
  empty: "No snippets yet",
  emptyHint: "A return address or your bank details make a good first one.",
});
