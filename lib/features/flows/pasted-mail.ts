import type { Mailbox } from "#core/mailboxes/schema.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { oneLine } from "#platform/base/text.ts";

export interface PastedMail {
  from: string;
  subject: string;
  /** The body, or a whole message with its headers. */
  text: string;
}

export async function readPasted({ from, subject, text }: PastedMail, { address, settings }: Mailbox) {
  const [head = ""] = text.trimStart().split(/\r?\n\r?\n/, 1);
  const hasHeaders = /^[\w-]+:/.test(head) && /^from:.*@/im.test(head);
  const headers = [
    `From: ${oneLine(from) || "customer@example.org"}`,
    `To: ${address}`,
    `Subject: ${oneLine(subject)}`,
    "Content-Type: text/plain; charset=utf-8",
  ];
  const source = Buffer.from(hasHeaders ? text.trimStart() : `${headers.join("\r\n")}\r\n\r\n${text}`);
  const mail = await parseMail(source, {
    ours: [address, ...settings.aliases],
    groups: settings.groups,
    forms: settings.forms,
    receivedAt: Date.now(),
  });
  return { mail, source };
}
