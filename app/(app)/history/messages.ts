import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("history", {
  title: "History",
  about: "Your earlier mail shows what people ask and how you answer, so Sortroom need not start from nothing.",
  import: {
    title: "Import earlier mail",
    about: "Sortroom copies INBOX and Sent. Nothing is sent, and nothing changes in the mailbox.",
    sample: "The sample mailbox has a few weeks of invented mail and answers.",
    all: "Everything",
    start: "Import",
    more: "Import more",
    mbox: "Upload an mbox file",
    starting: "Looking through the mailbox…",
    running: "Importing: {count, plural, one {# mail} other {# mails}} so far",
    meanwhile: "You can leave this page. The import goes on.",
    done: "{count, plural, =0 {No mail was found for that period.} one {# mail imported.} other {# mails imported.}}",
    skipped: "{count, number} could not be read or were too large.",
    ask: "Ask an editor or an administrator to import it.",
    open: "Show",
  },
  afterImport: "This follows the import.",
  unanswered: {
    title: "Answer what was left",
    about:
      "Mail from the last 30 days with no reply. Running the flow on it only prepares drafts: nothing goes until you approve it.",
    none: "Nothing from the last 30 days is left without an answer.",
    lacksSent: "No sent mail was found",
    lacksSentHint:
      "Some of these may have been answered. Check the Sent folder in the mailbox’s settings, or upload its mbox file.",
    all: "{chosen, number} of {count, number} chosen",
    newest: "These are the newest {shown, number} of {count, number}.",
    choose: "Choose the mail from {name}",
    run: "Run the flow on {count, plural, one {# mail} other {# mails}}",
    dismiss: "Dismiss",
    dismissed: "{count, plural, one {# mail} other {# mails}} dismissed",
    started:
      "{count, plural, =0 {Those have been answered meanwhile.} one {# mail is now in the inbox.} other {# mails are now in the inbox.}}",
    left: "{count, plural, one {# earlier mail has} other {# earlier mails have}} no answer",
    review: "Review",
  },
});
