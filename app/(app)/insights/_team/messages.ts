import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("insights/team", {
  about:
    "Times count only each mailbox’s business hours, from a customer’s first mail. Automated mail and conversations that you began are left out.",
  minutes: "{minutes, number} min",
  hours: "{hours} h",
  conversations: "Conversations",
  rest: "{unanswered, number} not answered yet, {noReply, number} closed with no reply",
  firstReply: "First reply",
  resolution: "Resolution",
  firstNote:
    "{count, plural, =0 {None is answered yet.} one {The one that was answered.} other {Half of the # answered took at most this, 9 in 10 at most {time}.}} An automatic acknowledgement is no reply.",
  resolutionNote:
    "{count, plural, =0 {None is done yet.} one {The one that is done.} other {Half of the # that are done took at most this, 9 in 10 at most {time}.}} Counted to the last reply.",
  targets: {
    title: "Targets met",
    note: "{met, number} first replies in time, {late, number} late, {overdue, number} overdue with no reply",
    nothingDue: "No first reply has had a deadline yet.",
    none: "No reply targets are set.",
    set: "Set targets",
  },
  load: {
    title: "Load by person",
    about:
      "Mail that left in this period, by who sent it, and the conversations that wait for each person now. Other mail is forwards and new mail.",
    who: "Who",
    written: "Own replies",
    approved: "From drafts",
    other: "Other mail",
    open: "Waiting now",
  },
  who: {
    former: "Former colleagues",
    automatic: "Sent automatically",
    elsewhere: "Another mail program",
    token: "Through the API",
    nobody: "Not assigned",
  },
  handOvers: {
    title: "Why mail went to a person",
    about:
      "People had to take {mails, number} of {of, plural, one {# mail} other {# mails}}. Approving a draft does not count.",
    more: "{count, plural, one {# more mail} other {# more mails}} had rarer reasons.",
    openStep: "Open “{step}”",
    inFlow: "in {flow}",
    rejected: "A person rejected the draft",
    "no-run": "No flow ran on it",
  },
  remedy: {
    "no-branch":
      "Add keywords or a category with a reply to the Sort step. With a model, an Agent step at its Otherwise takes the rest.",
    "lacks-data": "Add the missing rows to the table, or a reply that asks the customer for what is missing.",
    "written-back": "Answer their next question in the template, or add an Agent step for those who write back.",
    "for-agent": "The agent did not finish. Check that it has a model, and the knowledge and tools for this.",
    "for-people": "If it needs no judgement, put a Reply or an Agent step here.",
    waits: "Put a Reply step before the wait.",
    failed: "Check this step’s settings, and the service that it calls.",
    upset: "Add a condition for upset senders with a reply of its own, or an Agent step.",
    "agent-wanted": "The agent did not finish. Give it the knowledge and tools for this.",
    acknowledged: "Let this reply give the answer, with a look-up if it needs one, and remove the hand-over after it.",
    rejected: "Rewrite this step’s text or instructions to say what people sent instead.",
    "no-run":
      "Give each mailbox a published flow. Answers to your own mail, colleagues’ forwards and unreadable mail always go to a person.",
  },
  change: {
    title: "Before and after",
    about: "All the imported history, beside this period. Both count in today’s business hours.",
    none: "Import the mailbox’s earlier mail, and its reply times will show here beside today’s.",
    import: "Import history",
    partly:
      "{count, plural, one {# mailbox has} other {# mailboxes have}} no imported history. Pick one mailbox to compare like with like.",
    figure: "Figure",
    before: "Before",
    after: "Now",
    answered: "Got a reply",
    waiting: "Still waiting for one",
    withinHour: "First reply within an hour",
    firstMedian: "First reply, half within",
    firstP90: "First reply, 9 in 10 within",
    lastMedian: "Resolution, half within",
  },
});
