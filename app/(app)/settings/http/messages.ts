import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("http", {
  title: "Web requests",
  description: "What look-ups, webhooks and tables may reach, and how they sign in.",
  host: "Host",
  secrets: {
    title: "Secrets",
    help: "Each goes only to its own host, and nobody can read it back.",
    add: "Add a secret",
    replace: "Replace {name}",
    taken: "A secret of this name exists. Replace it from the list instead.",
    use: "How it is used",
    header: "Header",
    value: "Secret",
    basicHint: "Write it as name:password.",
    signingHint: "It signs webhooks, and is never sent itself.",
    deleteHelp: "Its value cannot be brought back. A secret that a published flow or a table uses cannot be deleted.",
    unreadable: "Enter it again",
  },
  uses: { bearer: "Bearer token", basic: "Name and password", header: "Own header", signing: "Signing key" },
  hosts: {
    title: "Private hosts",
    help: "Public addresses always work. A host on your own network works only if it is listed here, with its port if that is not the usual one.",
    allow: "Allow",
    remove: "Remove {host}",
    environment: "From the environment",
  },
  signing: {
    title: "Verifying webhooks",
    help: "Webhooks are signed as Standard Webhooks describes. Unless a step names a signing key, each receiving host has a key of its own.",
    host: "Receiving host",
    show: "Show its key",
    keyFor: "The key for {host}",
  },
});
