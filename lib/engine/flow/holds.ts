import { domainOf, isAmong } from "#engine/mail/address.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { isNoReply } from "#engine/mail/robots.ts";
import { forwardSubject, replySubject } from "#engine/mail/subject.ts";
import type { Proposal } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";

const LONGEST_ECHO = 80;
/** Anything that a mail client would make clickable, and line breaks, with which a value could pose as our text. */
const LINK_OR_BREAK = /:\/\/|[\p{L}\p{N}][.。]\p{L}{2}|\d+(\.\d+){3}|[@\r\n]/u;

/** Subjects name domains and files often enough that only a plain link counts there. */
const LINK = /:\/\/|\bwww\.|\.\p{L}{2,}\//iu;

/** An automatic reply's subject is an echo too, so it leaves out links and keeps to a length. */
function harmlessSubject(subject: string): string {
  const words = clip(subject, 2 * LONGEST_ECHO).split(/\s+/);
  return words.filter((word) => !LINK.test(word)).join(" ");
}

/** What is known beyond the mail. A live run loads all that applies; a dry run gives what it can. */
export interface Facts {
  /** How many mails of the conversation wait for an answer. */
  unanswered: number;
  /** The senders that are our own contact forms. */
  forms?: string[];
  /** Our own domains, and the team's addresses. */
  colleagues?: { domains: string[]; addresses: string[] };
  /** The templates that have gone out in the conversation. */
  sentTemplates?: string[];
  /** The run's version of the flow was rolled back. */
  rolledBack?: boolean;
  /** The run has waited, and meanwhile they wrote in another conversation. */
  writtenSince?: boolean;
  /** The run began on imported mail. */
  fromHistory?: boolean;
  /** The mail arrived before the last restore. */
  restored?: boolean;
  /** Live, these are counted as drafts leave, so that a pause cannot save up a burst. */
  sends?: Sends;
}

/** The automatic mail that has gone to the address in a day and from the mailbox in an hour, and the caps on both. */
export type Sends = Record<"toAddress" | "perAddress" | "thisHour" | "perHour", number>;

/** The policy for live and dry runs alike: whom a proposal goes to, and whether by itself. */
export function release(proposal: Proposal, mail: Mail, facts: Facts) {
  const wanted = proposal.automatic;
  const hold =
    warningFor(mail, facts) ?? doubtOf(proposal, mail, facts) ?? (wanted ? holdFor(proposal, mail, facts) : undefined);
  const automatic = wanted && !hold;
  if (proposal.kind === "reply") {
    const subject = replySubject(wanted ? harmlessSubject(mail.subject) : mail.subject);
    return { to: mail.replyTo?.address ?? "", subject, automatic, hold };
  }
  const subject = proposal.kind === "forward" ? forwardSubject(mail.subject) : mail.subject;
  return { to: proposal.to ?? "", subject, automatic, hold };
}

/** These also warn whoever approves a draft that would have waited anyway. */
function warningFor({ cut }: Mail, { rolledBack, writtenSince, restored }: Facts): Problem | undefined {
  if (rolledBack) return ROLLED_BACK;
  if (writtenSince) return WRITTEN_SINCE;
  if (restored) return RESTORED;
  return cut && PARTLY_READ;
}

/** A request that changes something must be the customer's own wish, about their own things. This too warns its approver. */
function doubtOf({ notes }: Proposal, mail: Mail, facts: Facts): Problem | undefined {
  if (!notes?.change) return undefined;
  if (asksForAnother(mail, facts))
    return hold(
      "hold-not-their-mail",
      "The mail came from another address than the customer's that it names for replies.",
      "Check that the customer wants this before you approve.",
    );
  return mail.dmarc === "fail" ? FORGED : notes.change.doubt;
}

function asksForAnother({ from, replyTo }: Mail, { forms }: Facts): boolean {
  return replyTo?.address !== (from?.address ?? "") && !forms?.includes(from?.address ?? "");
}

const FORGED = hold("hold-dmarc", "The sender's address may be forged: DMARC failed.");

function hold(code: string, message: string, remedy = "Read it, then approve or edit it."): Problem {
  return { code, message, remedy };
}

/** Why a proposal that is set to go by itself must wait after all. The first reason counts. */
function holdFor(proposal: Proposal, mail: Mail, facts: Facts): Problem | undefined {
  if (proposal.origins.includes("model")) return hold("hold-model-text", "It contains text that a model wrote.");
  if (facts.fromHistory) return hold("hold-history", "Nothing goes by itself for imported mail.");
  if (mail.automated === "own")
    return hold("hold-own-mail", "The mail is our own, so acting on it could start a loop.");
  if (mail.spam) return hold("hold-spam", "Your mail server marked the mail as spam.");
  if (proposal.kind === "webhook") return undefined;
  return (proposal.kind === "reply" && holdForReply(proposal, mail, facts)) || (facts.sends && pastCap(facts.sends));
}

function holdForReply({ echoes }: Proposal, mail: Mail, facts: Facts): Problem | undefined {
  const address = mail.replyTo?.address ?? "";
  if (asksForAnother(mail, facts))
    return hold("hold-reply-to", "The reply would go to another address than the mail came from.");
  if (isNoReply(address))
    return hold(
      "hold-no-reply",
      "The reply would go to an address that nobody reads, and not to the person who wrote.",
    );
  if (mail.dmarc === "fail") return FORGED;
  // The recipient's own address, which also stands in for a missing name, tells them nothing new.
  const own = [address, address.split("@")[0]];
  const risky = (value: string) => !own.includes(value) && (value.length > LONGEST_ECHO || LINK_OR_BREAK.test(value));
  if (echoes?.some(risky)) return hold("hold-echo", "It repeats a long value or a link from the mail.");
  // A template answers one question, and would close the others unseen.
  return facts.unanswered > 1 ? SEVERAL : undefined;
}

export function pastCap({ toAddress, perAddress, thisHour, perHour }: Sends): Problem | undefined {
  const remedy = "Approve it yourself, or raise the cap in the mailbox's settings.";
  if (toAddress >= perAddress) {
    const message = `This sender has reached the cap of ${perAddress} automatic mails a day.`;
    return { code: "hold-address-cap", message, remedy, values: { cap: perAddress } };
  }
  if (thisHour < perHour) return undefined;
  const message = `The mailbox has reached its cap of ${perHour} automatic mails an hour.`;
  return { code: "hold-hourly-cap", message, remedy, values: { cap: perHour } };
}

/** Whoever writes back after a template needs more than the same template, so this is not even drafted. */
export function repeatsTemplate({ kind, templateKey }: Proposal, { sentTemplates }: Facts): boolean {
  return kind === "reply" && templateKey !== undefined && sentTemplates?.includes(templateKey) === true;
}

/** No flow runs on it, since a reply would go to the colleague and not to the author. */
export function colleagueForward({ forwardedFrom }: Mail, address: string, { colleagues }: Partial<Facts>) {
  if (!forwardedFrom || !colleagues) return undefined;
  if (!colleagues.domains.includes(domainOf(address)) && !isAmong(address, colleagues.addresses)) return undefined;
  return hold(
    "colleague-forward",
    "A colleague forwarded somebody else's mail.",
    "Answer its author, or reply to your colleague.",
  );
}

export const ROLLED_BACK = hold(
  "hold-rolled-back",
  "It comes from a version of the flow that was rolled back.",
  "Redo it on the published version, or approve it as it is.",
);
export const WRITTEN_SINCE = hold(
  "hold-written-since",
  "They have written since, in another conversation.",
  "Read their newer mail, then approve or reject this.",
);
export const RESTORED = hold(
  "hold-restored",
  "Sortroom was restored from a backup, and this may have gone out after the backup was made.",
  "Check the Sent folder, then approve or reject it.",
);
export const PARTLY_READ = hold(
  "partly-read",
  "The mail is too long to be read whole, so the flow saw only a part of it.",
  "Look through the rest in its .eml file before you answer or close it.",
);
const SEVERAL = hold(
  "hold-several",
  "More than one mail waits for this answer.",
  "Check that it answers them all, then approve or edit it.",
);
export const TEMPLATE_REPEATED = hold(
  "template-repeated",
  "This template was already sent in this conversation.",
  "Write the follow-up yourself.",
);
export const STILL_UNANSWERED = hold(
  "still-unanswered",
  "The latest mail needs no reply, but an earlier one is still unanswered.",
  "Write the reply yourself, or close it.",
);
