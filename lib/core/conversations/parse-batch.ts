import { createHash } from "node:crypto";
import { MAX_MAIL_BYTES } from "#engine/mail/limits.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { asBuffer } from "#engine/mail/mime.ts";
import { type ParseOptions, parseMail } from "#engine/mail/parse.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";

/** With no source it was not fetched, and `head` holds its headers. */
export interface Unparsed {
  source: Uint8Array | null;
  head?: Uint8Array;
  problem?: Problem;
  receivedAt: number;
}

export interface Parsed {
  mail: Mail;
  /** Why it is set aside. */
  problem?: Problem;
}

export interface Batch extends Omit<ParseOptions, "receivedAt"> {
  messages: Unparsed[];
}

/** The parser thread's task. It never fails: what cannot be read keeps its headers, if any, and the reason. */
export default async function parseBatch({ messages, ...mailbox }: Batch): Promise<Parsed[]> {
  const parsed: Parsed[] = [];
  for (const message of messages) {
    const options = { ...mailbox, receivedAt: message.receivedAt };
    try {
      parsed.push(
        message.source
          ? { mail: abridged(await parseMail(message.source, options)) }
          : await setAside(message, message.problem ?? TOO_LARGE, options),
      );
    } catch (error) {
      parsed.push(await setAside(message, isSortroomError(error) ? error.problem : UNREADABLE, options));
    }
  }
  return parsed;
}

/** All later work loads a stored mail whole, at every start if it is pending. The source keeps what is left out. */
const LONGEST_TEXT = 1_000_000;

function abridged(mail: Mail): Mail {
  for (const field of ["text", "newText", "doubtful", "signature"] as const) {
    const text = mail[field];
    if (text && text.length > LONGEST_TEXT)
      mail[field] = `${text.slice(0, LONGEST_TEXT / 2)}\n[…]\n${text.slice(-LONGEST_TEXT / 2)}`.toWellFormed();
  }
  return mail;
}

const LONGEST_HEAD = 64 * 1024;

async function setAside(message: Unparsed, problem: Problem, options: ParseOptions): Promise<Parsed> {
  const bytes = asBuffer(message.source ?? message.head ?? new Uint8Array());
  const [head] = bytes.toString("latin1", 0, LONGEST_HEAD).split(/\r?\n\r?\n/, 1);
  const mail = await parseMail(Buffer.from(`${head}\r\n\r\n`, "latin1"), options).catch(() =>
    parseMail(Buffer.from("Subject: \r\n\r\n"), options),
  );
  return {
    problem,
    mail: { ...mail, attachments: [], fingerprint: createHash("sha256").update(bytes).digest("base64url") },
  };
}

const remedy = "Open it in your mail program, then close it here.";
const megabytes = Math.round(MAX_MAIL_BYTES / 2 ** 20);
const TOO_LARGE: Problem = {
  code: "mail-not-fetched",
  message: `This mail is larger than ${megabytes} MB, so it was not fetched.`,
  remedy,
  values: { megabytes },
};
const UNREADABLE: Problem = { code: "mail-not-parsed", message: "This mail could not be read.", remedy };
