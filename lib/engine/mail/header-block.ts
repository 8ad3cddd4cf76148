import { MAX_HEADER_BYTES, mailUnreadable } from "./limits.ts";

/** Editors add a byte order mark or blank lines, and exports keep the separator line of an mbox. */
const PREAMBLE = /^(?:\xef\xbb\xbf)?[ \t\r\n]*(?:>?From (?![ \t]*:)[^\n]*\n)?/;
const FIRST_FIELD = /^[\w.-]+[ \t]*:/;
const MAIL_FIELD =
  /^(?:from|to|reply-to|subject|date|message-id|received|return-path|mime-version|content-type)[ \t]*:/im;
const STRAY_LINE = /\n(?![ \t]|[!-9;-~]+:)/;

export function looksLikeMail(head: Buffer): boolean {
  return headerBlockOf(head) !== null;
}

/**
 * The mail from its first header on. The parser ends the headers at a stray line, such as the rest of a subject that
 * a web form broke in two, and would lose the sender below it; so such lines are folded into the header above.
 */
export function withSoundHeaders(bytes: Buffer): Buffer {
  const block = headerBlockOf(bytes);
  if (!block) throw mailUnreadable();
  const { start, text } = block;
  if (!text.includes("\n") && /\r./.test(text)) {
    // Old Mac programs end each line with a carriage return alone.
    return withSoundHeaders(withLineFeeds(bytes));
  }
  const stray = text.search(STRAY_LINE);
  const isBroken = stray >= 0 && MAIL_FIELD.test(text.slice(stray));
  if (!isBroken) return bytes.subarray(start);
  const mended = text.replace(/^([\w-]+)[ \t]+:/gm, "$1:").replace(new RegExp(STRAY_LINE, "g"), "\n ");
  return Buffer.concat([Buffer.from(mended, "latin1"), bytes.subarray(start + text.length)]);
}

function withLineFeeds(bytes: Buffer): Buffer {
  const mended = Buffer.alloc(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== 13 || bytes[at + 1] !== 10) mended[length++] = byte === 13 ? 10 : byte;
  }
  return mended.subarray(0, length);
}

function headerBlockOf(bytes: Buffer): { start: number; text: string } | null {
  const start = PREAMBLE.exec(bytes.toString("latin1", 0, 1024))?.[0].length ?? 0;
  const head = bytes.subarray(start, start + MAX_HEADER_BYTES);
  const blankLines = [head.indexOf("\n\r\n"), head.indexOf("\n\n")].filter((at) => at >= 0);
  const text = head.toString("latin1", 0, Math.min(...blankLines, head.length));
  return FIRST_FIELD.test(text) && MAIL_FIELD.test(text) ? { start, text } : null;
}
