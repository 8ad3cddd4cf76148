import type { Email } from "postal-mime";
import { clip, oneLine } from "../base/text.ts";
import { bounceOf } from "./bounce.ts";
import { contentOf } from "./content.ts";
import { dmarcOf } from "./dmarc.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { dateOf, type HeaderIndex, indexHeaders, messageIdsIn } from "./headers.ts";
import type { Mail } from "./mail.ts";
import { readMime, storable } from "./mime.ts";
import { newTextOf } from "./new-text.ts";
import { partiesOf } from "./parties.ts";
import { automationOf } from "./robots.ts";
import { isMarkedAsSpam } from "./spam.ts";
import { isForwardSubject, isReplySubject } from "./subject.ts";

export interface ParseOptions {
  /** Our addresses and aliases. */
  ours: string[];
  /** Stands in for a missing or invalid Date header. */
  receivedAt: number;
  /** Our own groups and lists that pass customers' mail on to us. */
  groups?: string[];
  /** The name that our receiving server gives itself in Authentication-Results. */
  authservId?: string;
}

const MAX_SUBJECT_LENGTH = 1000;
const MAX_REFERENCES = 200;

/** Throws `mail-too-large`, `mail-too-deep` or `mail-unreadable`. */
export async function parseMail(source: Uint8Array, options: ParseOptions): Promise<Mail> {
  const email = await readMime(source);
  const content = contentOf(email);
  const headerList = email.headers.map(({ key, value }): [string, string] => [storable(key), storable(value)]);
  const headers = indexHeaders(headerList);
  const own = options.groups ? [...options.ours, ...options.groups] : options.ours;
  const parties = partiesOf(email, headers, own);
  const { from, to, cc, replyTo, otherReplyTo } = parties;
  const subject = await subjectOf(email, headers);
  const text = await textOf(email, content.html);
  const references = referencesOf(headers);
  const { attachments } = content;
  const automated = automationOf({
    headers,
    parties,
    subject,
    text,
    own,
    partTypes: attachments.map(({ type }) => type),
  });
  return {
    fingerprint: fingerprintOf(headers, text, content),
    messageId: messageIdsIn(headers.get("message-id"))[0] ?? null,
    references,
    from,
    to,
    cc,
    replyTo,
    ...(otherReplyTo && { otherReplyTo }),
    subject,
    date: dateOf(headers.get("date")) ?? options.receivedAt,
    text,
    newText: isForwardSubject(subject) ? text : newTextOf(text, references.length > 0 || isReplySubject(subject)),
    hasHtml: content.html !== null,
    attachments: attachments.map(({ name, type, bytes }) => ({ name, type, size: bytes.length })),
    headers: headerList,
    automated,
    bounce: automated === "bounce" ? bounceOf({ from, to, subject, text, references, headers, attachments }) : null,
    dmarc: dmarcOf(headerList, from, options.authservId),
    ...(isMarkedAsSpam(headers, subject) && { spam: true }),
  };
}

async function subjectOf(email: Email, headers: HeaderIndex): Promise<string> {
  let subject = email.subject ?? "";
  if (subject.includes("\ufffd")) {
    // Unlike postal-mime, libmime mends a letter that was cut between two encoded words.
    const { default: libmime } = await import("libmime");
    subject = libmime.decodeWords(headers.get("subject")?.slice(0, 10 * MAX_SUBJECT_LENGTH) ?? "");
  }
  return clip(oneLine(storable(subject)), MAX_SUBJECT_LENGTH);
}

async function textOf(email: Email, html: string | null): Promise<string> {
  const plain = storable(email.text ?? "").trim();
  if (plain || html === null) return plain;
  const { htmlText } = await import("./html-text.ts");
  return storable(htmlText(html)).trim();
}

function referencesOf(headers: HeaderIndex): string[] {
  const parent = messageIdsIn(headers.get("in-reply-to")).slice(0, 1);
  const ancestors = new Set(messageIdsIn(headers.get("references")).filter((id) => id !== parent[0]));
  const references = [...ancestors, ...parent];
  // The first names the thread, so the cut comes after it.
  references.splice(1, references.length - MAX_REFERENCES);
  return references;
}
