import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("consent", {
  title: "Connect {name}?",
  actsFor: "It will work in Sortroom for you, {email}.",
  goesTo: "Access goes to {host}",
  local: "That is a program on this computer.",
  published: "Its name is published by {host}.",
  selfNamed: "It chose its own name.",
  onlyIfYours: "Allow it only if you have just asked it to connect.",
  may: "It may",
  scope: { read: "Read", draft: "Draft replies", design: "Draft flows and knowledge" },
  hint: {
    read: "Mail, runs, flows, knowledge and insights. What it reads goes to whoever runs it.",
    draft: "Each one waits in the inbox for approval.",
    design: "They wait for review. Trying a flow can use up to 100 model calls a day.",
  },
  mailboxes: "In these mailboxes",
  noMailbox: "With no mailbox, it sees no mail.",
  never: "It can never approve, send, publish or delete, read secrets or manage accounts.",
  lasts: "This lasts 30 days. You can end it sooner under Settings, Assistants.",
  allow: "Allow",
  decline: "Decline",
  refused: "Nothing was connected",
  back: "Return to {host}",
});
