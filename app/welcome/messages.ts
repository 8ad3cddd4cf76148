import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("welcome", {
  first: {
    title: "Welcome to Sortroom",
    help: "Create the administrator's account. Then connect a mailbox, or try it with sample mail.",
  },
  join: { title: "Join your team", help: "You are invited to Sortroom. Your role: {role}." },
  recover: { title: "Choose a new password", help: "This signs you out on every other device." },
  spent: {
    title: "This link no longer works",
    help: "It has been used or has expired. Sign in if you have an account, or ask an administrator for a new link.",
  },
  findLink:
    "To create the first account, open the link that Sortroom printed when it started. It is in the terminal, or in the container's log. Starting again prints a new one.",
  create: "Create account",
  setPassword: "Set password",
});
