import { defineMessages } from "#platform/base/languages.ts";

export const messages = defineMessages("snippets", {
  title: "Snippets",
  description: "Text that your team writes again and again. Put one into a reply with the snippet button under it.",
  add: "New snippet",
  edit: "Edit {name}",
  remove: "Delete {name}",
  removed: "Deleted “{name}”",
  newer: "A colleague’s newer text of “{name}”",
  replace: "Replace it with mine",
  empty: "No snippets yet",
  emptyHint: "A return address or your bank details make a good first one.",
});
