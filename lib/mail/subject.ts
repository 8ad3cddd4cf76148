import { oneLine } from "../base/text.ts";

const REPLY_PREFIXES = /^(?:(?:re|aw|sv|odp|odpověď|antw)(?:\[\d+\]|\(\d+\))? ?: ?)+/i;
const FORWARD_PREFIXES = /^(?:(?:fwd?|wg|tr|pd|přep|přeposlat) ?: ?)+/i;

export function replySubject(subject: string): string {
  return `Re: ${oneLine(subject).replace(REPLY_PREFIXES, "")}`.trimEnd();
}

export function forwardSubject(subject: string): string {
  return `Fwd: ${oneLine(subject).replace(FORWARD_PREFIXES, "")}`.trimEnd();
}

export function isReplySubject(subject: string): boolean {
  return REPLY_PREFIXES.test(subject);
}

export function isForwardSubject(subject: string): boolean {
  return FORWARD_PREFIXES.test(subject);
}
