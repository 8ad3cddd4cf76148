import PostalMime, { type Attachment, type Email } from "postal-mime";
import {
  MAX_HEADER_BYTES,
  MAX_MAIL_BYTES,
  MAX_MAIL_LINES,
  MAX_NESTING,
  MAX_PARTS,
  mailTooDeep,
  mailTooLarge,
  mailUnreadable,
} from "./limits.ts";

const LIMITS = { maxNestingDepth: MAX_NESTING, maxHeadersSize: MAX_HEADER_BYTES, maxPartCount: MAX_PARTS };
const MAIL_HEADER = /^(?:from|to|subject|date|message-id|received|return-path|mime-version|content-type)[ \t]*:/im;
/** Editors add a byte order mark or blank lines, and exports keep the separator line of an mbox. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?[ \t\r\n]*(?:From (?![ \t]*:)[^\n]*\n)?/;

/** Splits a mail into headers, bodies and attachments, within the limits. */
export async function readMime(source: Uint8Array): Promise<Email> {
  if (source.length > MAX_MAIL_BYTES) throw mailTooLarge();
  const bytes = asBuffer(source);
  const start = headersStart(bytes);
  if (start === null) throw mailUnreadable();
  if (hasTooManyLines(bytes)) throw mailTooLarge(`${MAX_MAIL_LINES.toLocaleString("en")} lines`);
  try {
    return await PostalMime.parse(bytes.subarray(start), LIMITS);
  } catch (error) {
    throw explain(error);
  }
}

/** Where the headers begin, or null when these bytes are no mail. */
export function headersStart(bytes: Buffer): number | null {
  return findHeaders(bytes.toString("latin1", 0, 512)) ?? findHeaders(bytes.toString("latin1", 0, 64 * 1024));
}

function findHeaders(head: string): number | null {
  const start = PREAMBLE.exec(head)?.[0].length ?? 0;
  const [block = ""] = head.slice(start).split(/\n\r?\n|\0\0/, 1);
  return MAIL_HEADER.test(block) ? start : null;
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
      return mailTooDeep();
    case "EMAXPARTCOUNT":
      return mailTooLarge(`${MAX_PARTS.toLocaleString("en")} parts`);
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
