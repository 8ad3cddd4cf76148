import type { Problem } from "#platform/base/errors.ts";

/** The recipient's mailbox is full, or this one mail is too large or too widely addressed. */
const THIS_MAIL_ALONE =
  /\b[45]\.(2\.[23]|3\.4|5\.3)\b|\bsize\b|too (large|big)|(mail|in)box.{0,20}(full|quota)|storage|tried to reach/i;

/** Servers share no code for it, so it is known by its words: an amount, of mail or in a time, that is used up. */
const SPENT = [
  /quota/i,
  /(daily|hourly|sending|send|submission|relay|rate|outgoing|outbound)\W?(\w+ ){0,3}limit/i,
  /(messages|mails|recipients)\W+(\w+ )?(per|an?|this|each) (minute|hour|day)/i,
  /too many (messages|(e-?)?mails)|throttl/i,
  // Zoho's words for its hourly limit.
  /unusual sending activity/i,
];

/** Whether the server's reply says that this account may send no more for now. */
export function saysQuotaIsSpent(reply: string): boolean {
  const words = reply.replace(/\S+@\S+/g, "");
  return !THIS_MAIL_ALONE.test(words) && SPENT.some((pattern) => pattern.test(words));
}

export function spentQuota(reason: string): Problem {
  return {
    code: "send-quota",
    message: `The provider's limit on sending is reached: ${reason}`,
    remedy: "Replies wait, and leave by themselves when it allows. That can take up to a day.",
    values: { reason },
  };
}

export function isSpentQuota(problem: Problem | undefined): boolean {
  return problem?.code === "send-quota";
}
