import type { Email } from "postal-mime";
import { clip, oneLine } from "#platform/base/text.ts";
import { bounceOf } from "./bounce.ts";
import { dmarcOf } from "./dmarc.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { dateOf, type HeaderIndex, indexHeaders, messageIdsIn } from "./headers.ts";
import { READ_LENGTH } from "./limits.ts";
import type { Mail } from "./mail.ts";
import { asBuffer, readMime, storable } from "./mime.ts";
import { readNewText } from "./new-text.ts";
import { partiesOf } from "./parties.ts";
import { partsOf } from "./parts.ts";
import { automationOf } from "./robots.ts";
import { isMarkedAsSpam } from "./spam.ts";
import { isReplySubject } from "./subject.ts";
import { unpack } from "./unpack.ts";
import { decodeUtf7 } from "./utf7.ts";

export interface ParseOptions {
  /** Our addresses and aliases. */
  ours: string[];
  /** Stands in for a missing or invalid Date header. */
  receivedAt: number;
  /** Our own groups and lists that pass customers' mail on to us. */
  groups?: string[];
  /** The senders of our own contact forms. */
  forms?: string[];
  /** The name that our receiving server gives itself in Authentication-Results. */
  authservId?: string;
}

const MAX_SUBJECT_LENGTH = 1000;
const MAX_REFERENCES = 200;

/** Throws `mail-too-large`, `mail-too-deep` or `mail-unreadable`. */
export async function parseMail(source: Uint8Array, options: ParseOptions): Promise<Mail> {
  const email = await readMime(source);
  const sent = await partsOf(email);
  const { text, enclosed, html, attachments, encrypted, cut } = await unpack(source, sent);
  const headerList = email.headers.map(({ key, value }): [string, string] => [storable(key), storable(value)]);
  const headers = indexHeaders(headerList);
  const own = options.groups ? [...options.ours, ...options.groups] : options.ours;
  const parties = partiesOf(email, headers, own);
  const { from, to, cc, replyTo, otherReplyTo } = parties;
  const subject = await subjectOf(email, headers);
  const references = referencesOf(headers);
  const partTypes = sent.attachments.map(({ type }) => type);
  const automated = automationOf({ headers, parties, subject, text, own, forms: options.forms ?? [], partTypes });
  const isReport = automated === "bounce" || automated === "report";
  const carried = isReport ? [] : enclosed;
  const { forwardedFrom, ...reading } = readNewText(text, carried, {
    subject,
    ours: own.length > 0 ? own : to.map(({ address }) => address),
    isReply: references.length > 0 || isReplySubject(subject),
    // A form lists its sender's name among the other fields.
    senderName: from && from.address === replyTo?.address ? from.name : "",
    isOwn: automated === "own",
  });
  const whole = [text, ...carried].join("\n\n").trim();
  return {
    fingerprint: fingerprintOf(headers, sent, email.shortened),
    messageId: messageIdsIn(headers.get("message-id"))[0] ?? null,
    references,
    from,
    to,
    cc,
    replyTo,
    ...(otherReplyTo && { otherReplyTo }),
    subject,
    date: dateOf(headers.get("date")) ?? options.receivedAt,
    text: whole,
    ...reading,
    ...((email.cut || cut || whole.length > READ_LENGTH) && { cut: true }),
    ...(forwardedFrom && !isReport && { forwardedFrom }),
    ...(encrypted && { encrypted }),
    ...(namesNoCharset(source, `${headers.get("subject") ?? ""}${sent.text}`) && { noCharset: true }),
    hasHtml: html !== null,
    attachments: attachments.map(({ name, type, bytes }) => ({ name, type, size: bytes.length })),
    headers: headerList,
    automated,
    bounce: automated === "bounce" ? bounceOf({ ...sent, from, to, subject, text, references, headers }) : null,
    dmarc: dmarcOf(headerList, from, options.authservId),
    ...(isMarkedAsSpam(headers, subject) && { spam: true }),
  };
}

async function subjectOf(email: Email, headers: HeaderIndex): Promise<string> {
  let subject = email.subject ?? "";
  const written = headers.get("subject")?.slice(0, 10 * MAX_SUBJECT_LENGTH) ?? "";
  if (subject.includes("\ufffd")) {
    // Unlike postal-mime, libmime mends a letter that was cut between two encoded words.
    const { default: libmime } = await import("libmime");
    subject = libmime.decodeWords(written);
  }
  if (/utf-7\?[bq]\?/i.test(written)) subject = await decodeUtf7(Buffer.from(subject));
  return clip(oneLine(storable(subject)), MAX_SUBJECT_LENGTH);
}

/** The parser reads such text as windows-1252, unless it is UTF-8, in which case the source spells a letter so. */
function namesNoCharset(source: Uint8Array, text: string): boolean {
  const letter = /[\u00c0-\u00ff\ufffd]/.exec(text)?.[0];
  if (!letter || /[\u0100-\u0151]/.test(text)) return false;
  const bytes = asBuffer(source);
  return !["charset", "Charset", "CHARSET", letter].some((sign) => bytes.includes(sign));
}

function referencesOf(headers: HeaderIndex): string[] {
  const parent = messageIdsIn(headers.get("in-reply-to")).slice(0, 1);
  const ancestors = new Set(messageIdsIn(headers.get("references")).filter((id) => id !== parent[0]));
  const references = [...ancestors, ...parent];
  // The first names the thread, so the cut comes after it.
  references.splice(1, references.length - MAX_REFERENCES);
  return references;
}
