import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("data", {
  title: "Data",
  description: "Backups, how long things are kept, and one person’s right to see or erase theirs.",
  backups: {
    title: "Backups",
    help: "They are written to {folder}. Copy them to another machine. They hold all your mail, but not the secret that opens stored passwords.",
    now: "Back up now",
    made: "The backup is written",
    every: "Back up",
    never: "Never",
    days: "{days, plural, =1 {Every day} =7 {Every week} other {Every # days}}",
    kept: "Backups to keep",
    file: "File",
    at: "Made",
    size: "Size",
    stays: "Stays",
    staysHelp:
      "Sortroom deletes only the scheduled backups that this database wrote. One from before an upgrade or a restore, or from another installation, stays until you delete it.",
  },
  retention: {
    title: "How long things are kept",
    help: "Mail that still waits for somebody is never deleted, and neither is anything on your mail server.",
    keepMailDays: "Settled mail",
    keepTracesDays: "The agent’s traces",
    keepAuditDays: "Audit log",
    forever: "For ever",
    days: "{days, plural, =365 {1 year} =730 {2 years} =1825 {5 years} one {# day} other {# days}}",
    confirm: "Delete what is older than {period}?",
    warning: "{what}: whatever is older goes within the hour, and this cannot be undone.",
    action: "Delete what is older",
  },
  person: {
    title: "One correspondent",
    help: "Their mail, drafts, traces, notes, cases, table rows and what was learned from them.",
    export: "Export",
    erase: "Erase",
    confirm: "Erase {address}?",
    warning:
      "Their mail is deleted, and their address is taken out of other people’s mail and waiting replies. This cannot be undone. A block on them stays in force.",
    erased:
      "{count, plural, =0 {Erased. They had no conversations} one {Erased, with # conversation} other {Erased, with # conversations}}",
    others:
      "{count, plural, one {The address was taken out of # conversation of somebody else, which stays.} other {The address was taken out of # conversations of other people, which stay.}}",
  },
  remains: {
    title: "What remains",
    accounts: { name: "Accounts", help: "Remove them under Team." },
    mailboxes: { name: "Mailboxes", help: "Their settings name the address." },
    notices: { name: "Notices", help: "They still go to this address until you remove them." },
    flows: {
      name: "Flows",
      help: "A version names the address. A step that forwards to it goes on doing so until you change it.",
    },
    knowledge: { name: "Knowledge", help: "Edit or delete these." },
    snippets: { name: "Snippets", help: "Edit or delete these." },
    skills: { name: "Skills", help: "Edit or delete these." },
    tables: { name: "Public tables", help: "Upload them again without the address." },
    uploads: { name: "Uploaded files", help: "Flows or other people’s replies attach these." },
    settings: { name: "Settings", help: "These name the address." },
    attachments: {
      name: "Attachments",
      help: "Files in these mails of other people hold the address, and cannot be rewritten.",
    },
    tableSources: {
      name: "Sources of tables",
      help: "The rows come back with a refresh, unless you delete them at the source.",
    },
    backups: {
      name: "Backups",
      help: "They hold what was stored when they were made. Restoring one here erases the address again.",
    },
    rule: {
      name: "A sender rule",
      help: "The block, or “never show to a model”, stays in force. It is kept under a hash of the address.",
    },
    outside: {
      name: "Out of Sortroom’s reach",
      help: "Your mail server, copies of backups elsewhere, what was sent to models and other services, and what other people quoted or wrote about them. A hash of the address and of each mail stays, so that they do not come back.",
    },
  },
});
