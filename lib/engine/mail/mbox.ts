import type { SortroomError } from "#platform/base/errors.ts";
import { MAX_MAIL_BYTES, mailTooLarge } from "./limits.ts";
import { asBuffer } from "./mime.ts";

export type MboxEntry = { number: number; bytes: Uint8Array } | { number: number; error: SortroomError };

const LINE_STARTING_FROM = "\nFrom ";
/** Enough to see a whole separator and the name of the header after it. */
const LOOKAHEAD = 1024;
/**
 * Not every program escapes "From " in a body, so a separator must also give a time or stand alone, and a header
 * must follow it.
 */
const SEPARATOR = /^From (?:(?!:)[^\n]{0,400}\d:\d\d[^\n]{0,60}|[^\s:]* ?\r?)\n(?=[!-9;-~]+:)/;
const PREAMBLE = /^(?:\xef\xbb\xbf)?\s*/;

export function isMbox(head: Uint8Array): boolean {
  return SEPARATOR.test(
    asBuffer(head)
      .toString("latin1", 0, 2 * LOOKAHEAD)
      .replace(PREAMBLE, ""),
  );
}

/**
 * Yields each mail, numbered from 1, holding only one in memory. An oversized one yields an error instead. Bytes
 * with no separator, such as an .eml file, come out unchanged as one mail.
 */
export async function* splitMbox(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<MboxEntry> {
  const mail = new MailCollector();
  let pending: Buffer = Buffer.alloc(0);
  let started = false;

  function* drain(reserve: number): Generator<MboxEntry> {
    if (!started) {
      started = true;
      if (isMbox(pending)) {
        pending = pending.subarray(pending.indexOf(10, pending.indexOf("From ")) + 1);
        mail.escaped = true;
      }
    }
    const end = pending.length - reserve;
    let start = 0;
    let at = mail.escaped ? pending.indexOf(LINE_STARTING_FROM) : -1;
    for (; at >= 0 && at < end; at = pending.indexOf(LINE_STARTING_FROM, at + 1)) {
      const separator = SEPARATOR.exec(pending.toString("latin1", at + 1, at + LOOKAHEAD));
      if (!separator) continue;
      mail.add(pending.subarray(start, at + 1));
      yield mail.finish();
      start = at + 1 + separator[0].length;
    }
    const kept = Math.max(start, end);
    mail.add(pending.subarray(start, kept));
    pending = pending.subarray(kept);
  }

  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    if (pending.length > 2 * LOOKAHEAD) yield* drain(LOOKAHEAD);
  }
  yield* drain(0);
  if (mail.size > 0) yield mail.finish();
}

class MailCollector {
  /** Whether the mails come from an mbox, which escapes their lines and ends each with a blank one. */
  escaped = false;
  size = 0;
  #pieces: Buffer[] = [];
  #number = 0;

  add(piece: Buffer): void {
    this.size += piece.length;
    if (this.size > MAX_MAIL_BYTES + 2) this.#pieces = [];
    else this.#pieces.push(piece);
  }

  finish(): MboxEntry {
    const number = ++this.#number;
    const tooLarge = this.size > MAX_MAIL_BYTES + 2;
    const bytes = Buffer.concat(this.#pieces);
    this.#pieces = [];
    this.size = 0;
    if (tooLarge) return { number, error: mailTooLarge() };
    return { number, bytes: this.escaped ? unescaped(withoutBlankLine(bytes)) : bytes };
  }
}

function withoutBlankLine(bytes: Buffer): Buffer {
  const blank = /\n(\r?\n)$/.exec(bytes.toString("latin1", Math.max(0, bytes.length - 3)))?.[1] ?? "";
  return bytes.subarray(0, bytes.length - blank.length);
}

function unescaped(bytes: Buffer): Buffer {
  if (!bytes.includes(">From ")) return bytes;
  return Buffer.from(bytes.toString("latin1").replace(/\n>(>*From )/g, "\n$1"), "latin1");
}
