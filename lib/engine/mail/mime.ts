import PostalMime, { type Attachment, type Email } from "postal-mime";
import { withSoundHeaders } from "./header-block.ts";
import {
  LARGE_MAIL_BYTES,
  MAX_ENCLOSURES,
  MAX_HEADER_BYTES,
  MAX_MAIL_BYTES,
  MAX_MAIL_LINES,
  MAX_NESTING,
  MAX_PARTS,
  mailTooDeep,
  mailTooLarge,
  mailUnreadable,
  tooManyParts,
} from "./limits.ts";
import type { Slim } from "./slim.ts";

const AS_PLAIN_TEXT = Buffer.from("Content-Type: text/plain\r\n");
const LIMITS = {
  maxNestingDepth: MAX_NESTING,
  maxRfc822NestingDepth: MAX_ENCLOSURES,
  maxHeadersSize: MAX_HEADER_BYTES,
  maxPartCount: MAX_PARTS,
};

export type Mime = Email & Partial<Pick<Slim, "shortened" | "cut">>;

/** Splits a mail into headers, bodies and attachments, within the limits. `recode` may rewrite its texts first. */
export async function readMime(source: Uint8Array, recode?: (bytes: Buffer) => Promise<Buffer>): Promise<Mime> {
  if (source.length > MAX_MAIL_BYTES) throw mailTooLarge();
  const bytes = withSoundHeaders(asBuffer(source));
  if (hasTooManyLines(bytes)) throw mailTooLarge(`${MAX_MAIL_LINES.toLocaleString("en")} lines`);
  const read = async (some: Buffer) => readParts(recode ? await recode(some) : some);
  if (bytes.length <= LARGE_MAIL_BYTES) return read(bytes);
  const { bytes: slim, withFiles, ...losses } = (await import("./slim.ts")).slimMail(bytes);
  const email = withFiles(await read(slim));
  return email ? { ...email, ...losses } : read(bytes);
}

async function readParts(bytes: Buffer): Promise<Email> {
  const email = await parse(bytes);
  if (email.attachments.some((part) => part.rfc822DepthExceeded)) throw mailTooDeep(MAX_ENCLOSURES);
  if (email.text || email.html || email.attachments.length > 0) return email;
  // A multipart whose boundary never occurs has no parts, yet its body is what the sender wrote.
  const isMultipart = email.headers.some(({ key, value }) => key === "content-type" && /^multipart/i.test(value));
  return isMultipart ? { ...email, text: (await parse(Buffer.concat([AS_PLAIN_TEXT, bytes]))).text } : email;
}

function parse(bytes: Buffer): Promise<Email> {
  return PostalMime.parse(bytes, LIMITS).catch((error) => {
    throw explain(error);
  });
}

function hasTooManyLines(bytes: Buffer): boolean {
  if (bytes.length <= MAX_MAIL_LINES) return false;
  let lines = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) {
    if (++lines > MAX_MAIL_LINES) return true;
  }
  return false;
}

function explain(error: unknown): Error {
  switch (error instanceof Error && "code" in error ? error.code : null) {
    case "EMAXNESTINGDEPTH":
      return mailTooDeep(MAX_NESTING);
    case "EMAXPARTCOUNT":
      return tooManyParts();
    case "EMAXHEADERSIZE":
    case "EMAXFORWARDEDADDRESSES":
      return mailTooLarge(`${MAX_HEADER_BYTES / 1024} kB of headers`);
    default:
      return mailUnreadable(error);
  }
}

/** A view, not a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesOf({ content }: Attachment): Buffer {
  if (typeof content === "string") return Buffer.from(content);
  return content instanceof Uint8Array ? asBuffer(content) : Buffer.from(content);
}

/** PostgreSQL refuses NUL, and lone surrogates in JSON. */
export function storable(text: string): string {
  return (text.includes("\0") ? text.replaceAll("\0", "") : text).toWellFormed();
}
