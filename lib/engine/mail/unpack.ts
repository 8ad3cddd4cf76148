import type { Email } from "postal-mime";
import { oneLine } from "#platform/base/text.ts";
import { mailboxesOf } from "./headers.ts";
import { READ_LENGTH } from "./limits.ts";
import { asBuffer, readMime, storable } from "./mime.ts";
import { type AttachmentContent, type MailContent, type Parts, partsOf } from "./parts.ts";
import { isTnef, readTnef } from "./tnef.ts";
import { mayBeUtf7, withoutUtf7 } from "./utf7.ts";

/** A mail as its reader would see it, with every wrapper opened. */
export interface Unpacked extends MailContent {
  text: string;
  /** Each enclosed mail, laid out as a forward. */
  enclosed: string[];
  encrypted: boolean;
  /** Some words of a wrapped mail were left out. */
  cut?: boolean;
}

/** Each wrapper is parsed anew. What lies deeper, or comes later, stays an attachment. */
const MOST_LEVELS = 4;
const MOST_ENCLOSED = 20;

const SMIME = /^application\/(?:x-)?pkcs7-mime$|^smime\.p7m$/i;
const SEALED = /^application\/(?:pgp-encrypted|x-microsoft-rpmsg-message)$|\.rpmsg$/i;
const ENCLOSED = /^message\/(?:rfc822|global)$|\.eml$/i;
const CALENDAR = /^(?:text\/calendar|application\/ics)$|\.ics$/i;
const REPORT = /^message\/(?:(?:global-)?delivery-status|feedback-report|disposition-notification)$/;
/** With its first line of Base64, since a mail may only be talking about such a block. */
const INLINE_PGP = /^-----BEGIN PGP MESSAGE-----\s{1,9}(?:[\w-]+: .*$\s{1,9}){0,9}[A-Za-z\d+/]{4,}={0,2}[ \t]*$/m;

export async function unpack(source: Uint8Array, sent: Parts, level = 0): Promise<Unpacked> {
  const parts = mayBeUtf7(source) ? await inUtf8(source).catch(() => sent) : sent;
  const whole: Unpacked = {
    text: await readableText(parts),
    html: parts.html,
    attachments: [],
    enclosed: [],
    encrypted: INLINE_PGP.test(parts.text) || parts.attachments.some((part) => is(part, SEALED)),
  };
  // The mail that a report returns is evidence, not something that its sender asks.
  if (level === MOST_LEVELS || parts.attachments.some((part) => is(part, REPORT)))
    return { ...whole, attachments: parts.attachments };

  const inner: AttachmentContent[] = [];
  for (const part of parts.attachments) {
    // A damaged wrapper stays an attachment, which a person can still download.
    const opened = await open(part, whole, level).catch(() => undefined);
    if (!opened?.replacesPart) whole.attachments.push(part);
    if (!opened) continue;
    const { text = "", html = null, attachments = [], enclosed = [], encrypted = false, cut } = opened;
    if (!oneLine(whole.text).includes(oneLine(text))) whole.text = `${whole.text}\n\n${text}`.trim();
    whole.html = html ?? whole.html;
    whole.encrypted ||= encrypted;
    whole.cut ||= cut;
    whole.enclosed.push(...enclosed);
    inner.push(...attachments);
  }
  return { ...whole, attachments: [...whole.attachments, ...inner] };
}

type Opened = Partial<Unpacked> & { replacesPart?: boolean };

async function open(part: AttachmentContent, outer: Unpacked, level: number): Promise<Opened | undefined> {
  if (is(part, SMIME)) {
    const content = (await import("./smime.ts")).readSmime(part.bytes);
    if (content === "encrypted") return { encrypted: true };
    return content && { ...(await unpackInner(content, level)).whole, replacesPart: true };
  }
  if (isTnef(part.bytes)) {
    const parts = await readTnef(asBuffer(part.bytes));
    // Outlook repeats the body outside the wrapper.
    const text = outer.text ? "" : await readableText(parts);
    return { ...parts, text, replacesPart: parts.complete && (outer.text || text) !== "" };
  }
  if (is(part, CALENDAR)) return { text: (await import("./invitation.ts")).invitationText(part.bytes, outer.text) };
  if (!is(part, ENCLOSED) || outer.enclosed.length >= MOST_ENCLOSED) return undefined;
  if (outer.enclosed.reduce((length, text) => length + text.length, 0) > READ_LENGTH) return { cut: true };
  const { email, whole } = await unpackInner(part.bytes, level);
  const { text, attachments, enclosed, encrypted, cut } = whole;
  return { attachments, encrypted, cut, enclosed: [`${forwardHeader(email)}\n\n${text}`.trim(), ...enclosed] };
}

async function unpackInner(source: Uint8Array, level: number) {
  const email = await readMime(source);
  const whole = await unpack(source, await partsOf(email), level + 1);
  return { email, whole: { ...whole, cut: whole.cut || email.cut } };
}

async function inUtf8(source: Uint8Array): Promise<Parts> {
  return partsOf(await readMime(source, withoutUtf7));
}

async function readableText(parts: Parts): Promise<string> {
  return parts.html === null ? parts.text : (await import("./visible-text.ts")).visibleText(parts, parts.html);
}

function forwardHeader({ from, date, subject }: Email): string {
  const [author] = mailboxesOf(from && [from]);
  const fields = { From: author && `${author.name} <${author.address}>`, Date: date, Subject: subject };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value ? `${name}: ${oneLine(storable(value))}` : [],
  );
  return ["---------- Forwarded message ----------", ...lines].join("\n");
}

/** Many programs give every file the same type, so the name counts too. */
function is({ type, name }: AttachmentContent, kind: RegExp): boolean {
  return kind.test(type) || kind.test(name);
}
