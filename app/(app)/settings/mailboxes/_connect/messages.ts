import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("mailboxes/connect", {
  addressHint: "The mailbox that people write to.",
  guide: "How to connect a mailbox",
  provider: "Provider",
  otherProvider: "Other (IMAP and SMTP)",
  method: "How to sign in",
  appPassword: "App password",
  passwordHint: "It is stored encrypted and never shown again.",
  help: {
    gmail:
      "Your usual password will not work. Turn on 2-Step Verification in your Google Account, search there for “App passwords”, and make one.",
    seznam: "With two-factor sign-in, use the application password from your Seznam account’s security settings.",
    fastmail: "Make one in Fastmail under Settings, Privacy & Security, with access to IMAP and SMTP.",
    icloud: "Make an app-specific password in your Apple Account, under Sign-In and Security.",
    microsoft: "Microsoft does not accept passwords from mail programs.",
  },
  servers: "Servers",
  source: {
    provider: "These are the provider’s usual servers.",
    dns: "Your domain’s records name these servers. Check them: your password is sent there.",
    guess: "These are a guess from the address. Check them against your provider’s help pages.",
  },
  imap: "Incoming mail (IMAP)",
  smtp: "Outgoing mail (SMTP)",
  host: "Server",
  port: "Port",
  encryption: "Encryption",
  user: "User name",
  smtpPassword: "Its own password, if it has one",
  connect: "Test and connect",
  testing: "Testing IMAP and SMTP…",
  harmless: "Sortroom starts from now: mail that is already there is left alone.",
  oauth: {
    signIn: "Sign in with {name}",
    google: "In the Google Cloud console, create an OAuth client of the type “Web application” with this redirect URI:",
    microsoft:
      "Authenticated SMTP must be switched on for the account. In Microsoft Entra, register a web application with this redirect URI, and create a client secret for it:",
    clientId: "Client ID",
    clientSecret: "Client secret",
    secretKept: "Leave it empty to keep the stored one.",
    tenant: "Directory (tenant) ID",
    tenantHint:
      "Empty means the directory that the address belongs to. For a shared mailbox, sign in with your own account.",
    finishing: "Testing the mailbox…",
    failed: "The mailbox was not connected",
    denied: "Access was not granted.",
    back: "Back to mailboxes",
  },
});
