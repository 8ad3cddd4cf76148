import { type Problem, SortroomError } from "#platform/base/errors.ts";
import type { Mail } from "./mail.ts";

export const MAX_MAIL_BYTES = 50 * 1024 * 1024;
/** Over this size a mail is taken apart before it is parsed, and is in memory alone. */
export const LARGE_MAIL_BYTES = 4 * 1024 * 1024;
/** The characters of a mail that flows read. Nobody types more. */
export const READ_LENGTH = 500_000;
/** The parser pays per line. The largest allowed attachment takes about 700,000. */
export const MAX_MAIL_LINES = 2_000_000;
export const MAX_HEADER_BYTES = 512 * 1024;
export const MAX_PARTS = 2000;
export const MAX_NESTING = 50;
/** Mails enclosed in mails. Each level is parsed anew. */
export const MAX_ENCLOSURES = 10;

export function mailTooLarge(limit = `${MAX_MAIL_BYTES / 1024 / 1024} MB`): SortroomError {
  return new SortroomError("limit", {
    code: "mail-too-large",
    message: `This mail is over the limit of ${limit}.`,
    remedy: "Open it in your mail program, or ask the sender for a smaller one.",
    values: { limit },
  });
}

export function tooManyParts(): SortroomError {
  return mailTooLarge(`${MAX_PARTS.toLocaleString("en")} parts`);
}

export function mailTooDeep(limit: number): SortroomError {
  return new SortroomError("limit", {
    code: "mail-too-deep",
    message: `This mail has parts nested more than ${limit} levels deep.`,
    remedy: "Open it in your mail program, or ask the sender to send it again as a plain mail.",
    values: { limit },
  });
}

export function mailUnreadable(cause?: unknown): SortroomError {
  return new SortroomError(
    "invalid",
    {
      code: "mail-unreadable",
      message: "This is not a mail: it is empty, or does not begin with headers such as From and Subject.",
      remedy: "Save the message from your mail program as an .eml or mbox file.",
    },
    { cause },
  );
}

/** No flow runs on a person's encrypted mail, since it would answer the subject alone. */
export function encryptionProblem({ encrypted, automated }: Mail): Problem | undefined {
  if (!encrypted || automated) return undefined;
  return {
    code: "mail-encrypted",
    message: "This mail is encrypted, and Sortroom has no key to read it.",
    remedy: "Open it in a mail program that has the key, or ask the sender to send it unencrypted.",
  };
}
