import { createHash } from "node:crypto";
import { isSortroomError, type Problem } from "../base/errors.ts";
import { log } from "../base/log.ts";
import type { Message } from "../db/schema/conversations.ts";
import type { Mailbox } from "../db/schema/mailboxes.ts";
import { MAX_MAIL_BYTES } from "../mail/limits.ts";
import type { Mail } from "../mail/mail.ts";
import { type ParseOptions, parseMail } from "../mail/parse.ts";

/** A message as it came from a server or a file. With no source it was not fetched, and `head` holds its headers. */
export interface Delivered extends Pick<Message, "source" | "direction" | "history" | "receivedAt" | "location"> {
  head?: Buffer;
  /** Why it is set aside. */
  problem?: Problem;
}

export interface Arrival extends Delivered {
  mail: Mail;
}

/** Never fails: what cannot be read keeps its headers, if any, and the reason. */
export async function readArrivals(mailbox: Mailbox, delivered: Delivered[]): Promise<Arrival[]> {
  const arrivals: Arrival[] = [];
  const ours = [mailbox.address, ...mailbox.settings.aliases];
  for (const message of delivered) {
    const options = { ours, groups: mailbox.settings.groups, receivedAt: message.receivedAt };
    try {
      arrivals.push(
        message.source
          ? { ...message, mail: await parseMail(message.source, options) }
          : await setAside(message, message.problem ?? TOO_LARGE, options),
      );
    } catch (error) {
      if (!isSortroomError(error)) log.error({ error }, "a mail could not be parsed");
      arrivals.push(await setAside(message, isSortroomError(error) ? error.problem : UNREADABLE, options));
    }
  }
  return arrivals;
}

const LONGEST_HEAD = 64 * 1024;

async function setAside(message: Delivered, problem: Problem, options: ParseOptions): Promise<Arrival> {
  const bytes = message.source ?? message.head ?? Buffer.from(JSON.stringify(message.location));
  const [head] = bytes.toString("latin1", 0, LONGEST_HEAD).split(/\r?\n\r?\n/, 1);
  const mail = await parseMail(Buffer.from(`${head}\r\n\r\n`, "latin1"), options).catch(() =>
    parseMail(Buffer.from("Subject: \r\n\r\n"), options),
  );
  return {
    ...message,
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
