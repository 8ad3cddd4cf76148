import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("insights/earned", {
  about:
    "A template may send itself once we can be 95% sure that people approve at least {threshold} of its drafts unedited. You decide, and {spotChecks} still wait as spot checks. Each way to a template earns this separately, so mail from a new keyword or branch waits. Text that a model wrote always waits.",
  empty: {
    title: "No template waits for approval",
    body: "Publish a flow with a reply from a template for a connected mailbox, and its record will show here. Sample mail does not count.",
  },
  noRecord: "Nobody has decided on a draft from this text yet.",
  record: "{unedited, number} of {count, plural, one {# correspondent} other {# correspondents}} unedited",
  afresh: "Counting afresh",
  via: "Through {way}",
  viaKeywords: "Through {way}, by",
  wayGone: "The way on which it was promoted has changed, so its mail waits for approval again.",
  bound: "at least {bound}",
  meter: "Lower bound, against the threshold of {threshold}",
  needed: "{count, plural, one {# more clean approval} other {# more clean approvals}} to go",
  automatic: "Sends itself",
  promotedBy: "Promoted by {name} on {date}.",
  demoted: {
    rejected: "Demoted, because a draft was rejected.",
    corrected: "Demoted, because a person corrected a mail that had reached it.",
    edited: "Demoted, because the template was edited.",
    rate: "Demoted, because its rate was no longer high enough.",
    person: "A person returned it to approval.",
  },
  promote: "Promote",
  demote: "Return to approval",
  confirm: {
    title: "Let “{step}” send itself?",
    body: "When mail reaches it this way (decided by: {rung}), this text goes out with no approval, except for {spotChecks} of the drafts. A rejection, an edit to the template or a drop in the rate ends that.",
    action: "Send automatically",
  },
  rules: {
    open: "Threshold",
    title: "Threshold and spot checks",
    threshold: "Threshold, in percent",
    thresholdHint: "From 80 to 99. Raising it demotes templates that no longer reach it.",
    spotChecks: "Spot checks, in percent",
    spotChecksHint: "From 2 to 50, picked at random.",
  },
});
