import type { Mail } from "#engine/mail/mail.ts";
import type { Value } from "./masking.ts";

/** A customer's mail, and what the team answered. */
export interface Exchange {
  mail: Mail;
  reply: string;
  hasFile?: boolean;
  /** What a branch could look up for this mail. By default, the order number in it. */
  values?: Value[];
}

export const LONGEST_TEXT = 3000;

/** All that is read of a customer's mail. */
export function asQuestion(mail: Mail): Mail {
  return { ...mail, text: "", headers: [], doubtful: undefined, newText: mail.newText.slice(0, LONGEST_TEXT) };
}

/** Undefined for an answer that is empty, or too long to be a routine one. */
export function asAnswer(
  { newText, attachments }: Mail,
  signature = "",
): Pick<Exchange, "reply" | "hasFile"> | undefined {
  const reply = withoutSignature(newText, signature);
  // A small picture is a signature's logo.
  const hasFile = attachments.some(({ type, size }) => !type.startsWith("image/") || size > 50_000);
  return reply && reply.length <= LONGEST_TEXT ? { reply, hasFile } : undefined;
}

/** Sending adds the mailbox's signature again. */
export function withoutSignature(text: string, signature: string): string {
  const body = (text.replaceAll("\r", "").split(/^-- ?$/m)[0] ?? "").trim();
  const own = signature.trim();
  return own && body.endsWith(own) ? body.slice(0, -own.length).trim() : body;
}
