import type { Mail } from "#engine/mail/mail.ts";
import { isNoReply } from "#engine/mail/robots.ts";
import type { Proposal } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";

const LONGEST_ECHO = 80;
/** Anything that a mail client would make clickable, and line breaks, with which a value could pose as our text. */
const LINK_OR_BREAK = /:\/\/|[\p{L}\p{N}][.。]\p{L}{2}|\d+(\.\d+){3}|[@\r\n]/u;

/** Subjects name domains and files often enough that only a plain link counts there. */
const LINK = /:\/\/|\bwww\.|\.\p{L}{2,}\//iu;

/** An automatic reply's subject is an echo too, so it leaves out links and keeps to a length. */
export function harmlessSubject(subject: string): string {
  const words = clip(subject, 2 * LONGEST_ECHO).split(/\s+/);
  return words.filter((word) => !LINK.test(word)).join(" ");
}

const APPROVE = "Read it, then approve or edit it.";

/** Why a proposal that is set to go by itself must wait for approval after all. */
export function holdFor(proposal: Proposal, mail: Mail, forms: string[]): Problem | undefined {
  const hold = (code: string, message: string): Problem => ({ code, message, remedy: APPROVE });
  if (proposal.origins.includes("model")) return hold("hold-model-text", "It contains text that a model wrote.");
  if (mail.automated === "own")
    return hold("hold-own-mail", "The mail is our own, so acting on it could start a loop.");
  if (mail.spam) return hold("hold-spam", "Your mail server marked the mail as spam.");
  if (proposal.kind !== "reply") return undefined;
  const from = mail.from?.address ?? "";
  if (mail.replyTo?.address !== from && !forms.includes(from)) {
    return hold("hold-reply-to", "The reply would go to another address than the mail came from.");
  }
  if (isNoReply(mail.replyTo?.address ?? ""))
    return hold(
      "hold-no-reply",
      "The reply would go to an address that nobody reads, and not to the person who wrote.",
    );
  if (mail.dmarc === "fail") return hold("hold-dmarc", "The sender's address may be forged: DMARC failed.");
  // The recipient's own address, which also stands in for a missing name, tells them nothing new.
  const address = mail.replyTo?.address ?? "";
  const own = [address, address.split("@")[0]];
  const risky = (value: string) => !own.includes(value) && (value.length > LONGEST_ECHO || LINK_OR_BREAK.test(value));
  if (proposal.echoes?.some(risky)) return hold("hold-echo", "It repeats a long value or a link from the mail.");
  return undefined;
}
