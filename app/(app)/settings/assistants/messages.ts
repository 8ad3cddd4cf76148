import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("assistants", {
  title: "Assistants",
  description: "Let Claude, ChatGPT or Cursor read and prepare for you. Only a person approves, sends or publishes.",
  connect: "Connect an assistant",
  connectHelp: "Add this address to it as an MCP server. It then opens Sortroom, where you choose what it may do.",
  localOnly: "Assistants that run in the cloud need a public HTTPS address, which is set by SORTROOM_URL.",
  none: "No assistant is connected",
  noneHelp: "Each one appears here with what it has done, and you can disconnect it at any time.",
  approved: "Replies approved",
  approvedOf: "{approved, number} of {saved, number}",
  lastUsed: "Last used",
  unused: "Not yet",
  ends: "Access ends",
  noMailbox: "No mailbox",
  calls: "{calls, plural, one {# call} other {# calls}}{shown, plural, =20 {, the latest 20} other {}}",
  refused: "Refused: {code}",
  disconnectTitle: "Disconnect {name}?",
  disconnectHelp: "It loses its access at once. The drafts that it saved stay.",
});
