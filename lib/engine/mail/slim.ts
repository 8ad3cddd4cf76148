// The parser holds a mail some ten times over. So a large one is first taken apart here, without being copied.
import { randomUUID } from "node:crypto";
import libmime from "libmime";
import type { Email } from "postal-mime";
import { fileDigest } from "./fingerprint.ts";
import { MAX_ENCLOSURES, MAX_HEADER_BYTES, MAX_NESTING, MAX_PARTS, mailTooDeep, tooManyParts } from "./limits.ts";
import { decodeBody } from "./transfer-encoding.ts";

export interface Slim {
  /** The mail with a token for each file, and its texts within bounds. */
  bytes: Buffer;
  /** The digests of the texts that were shortened. */
  shortened: string[];
  /** Words were left out, and not only pictures. */
  cut: boolean;
  /** Puts the files back. Undefined if the parser has found other parts than these. */
  withFiles(email: Email): Email | undefined;
}

/** The bytes of each kind that a mail keeps. */
const ROOM = { plain: 2 * 2 ** 20, html: 4 * 2 ** 20, calendar: 2 ** 20 };
/** Or a log in the first part would leave nothing of a greeting in the last. */
const ALWAYS_KEPT = 2000;
const AS_BASE64 = Buffer.from("Content-Transfer-Encoding: base64\r\n");
const GAP = Buffer.from("\n[...]\n\n");
const REPORT = /^message\/(?:delivery-status|feedback-report)$/;

export function slimMail(source: Buffer): Slim {
  const pieces: Buffer[] = [];
  const files = new Map<string, Buffer>();
  const shortened: string[] = [];
  const room = { ...ROOM };
  const mark = randomUUID();
  let cut = false;
  let count = 0;

  function addMail(mail: Buffer, enclosures: number) {
    if (enclosures > MAX_ENCLOSURES) throw mailTooDeep(MAX_ENCLOSURES);
    const parts: Part[] = [];
    for (const part of walk(mail, "text/plain", 0)) {
      if (part.head.length > 0 && ++count > MAX_PARTS) throw tooManyParts();
      parts.push(part);
    }
    const isReport = parts.some(({ type }) => REPORT.test(type));
    for (const part of parts) {
      const { head, body, type, encoding, disposition } = part;
      const isEncoded = encoding === "base64" || encoding === "quoted-printable";
      if (/^text\/(?:plain|html)$/.test(type) && disposition !== "attachment") addText(part);
      else if (type === "message/rfc822" && /^(?:inline)?$/.test(disposition) && !isEncoded && !isReport) {
        pieces.push(head);
        addMail(body, enclosures + 1);
      } else if (/^(?:text\/calendar|application\/ics)$/.test(type) && body.length <= room.calendar) {
        // The parser recodes these.
        room.calendar -= body.length;
        pieces.push(head, body);
      } else if (type === STRUCTURE || body.length <= mark.length) pieces.push(head, body);
      else {
        const token = `${mark} ${files.size}`;
        files.set(token, decodeBody(body, encoding));
        pieces.push(head, Buffer.from(encoding === "base64" ? btoa(token) : token));
      }
    }
  }

  function addText({ head, body, type, encoding }: Part) {
    const kind = type === "text/html" ? "html" : "plain";
    const most = Math.max(room[kind], ALWAYS_KEPT);
    if (body.length <= most) {
      room[kind] -= body.length;
      return void pieces.push(head, body);
    }
    const whole = decodeBody(body, encoding);
    const words = kind === "html" ? withoutPictures(whole) : whole;
    const kept = words.length <= most ? words : endsOf(words, most);
    room[kind] -= kept.length;
    cut ||= kept !== words;
    if (kept !== whole) shortened.push(fileDigest(whole));
    if (encoding === "base64") pieces.push(head, Buffer.from(kept.toString("base64")));
    // Of two such headers, the parser takes the first.
    else if (encoding === "quoted-printable") pieces.push(AS_BASE64, head, Buffer.from(kept.toString("base64")));
    else pieces.push(head, kept);
  }

  addMail(source, 0);
  return {
    bytes: Buffer.concat(pieces),
    shortened,
    cut,
    withFiles(email) {
      const found = email.attachments.map(({ content }) =>
        files.get(
          Buffer.from(content as ArrayBuffer)
            .toString("latin1", 0, 50)
            .trim(),
        ),
      );
      if (found.filter(Boolean).length !== files.size) return undefined;
      const attachments = email.attachments.map((part, at) => ({ ...part, content: found[at] ?? part.content }));
      return { ...email, attachments };
    },
  };
}

interface Part {
  head: Buffer;
  body: Buffer;
  type: string;
  encoding: string;
  disposition: string;
}

const STRUCTURE = "";
const NOTHING = Buffer.alloc(0);
const bare = (body: Buffer, type: string): Part => ({ head: NOTHING, body, type, encoding: "", disposition: "" });

/** A part's innermost parts and what stands between them, which together are all of its bytes. */
function* walk(bytes: Buffer, defaultType: string, depth: number): Generator<Part> {
  if (depth > MAX_NESTING) throw mailTooDeep(MAX_NESTING);
  const { boundary, ...part } = readPart(bytes, defaultType);
  if (!boundary) return yield part;
  yield { ...part, body: NOTHING, type: STRUCTURE };
  const { body } = part;
  const inside = part.type === "multipart/digest" ? "message/rfc822" : "text/plain";
  // What stands outside the parts is read as text when the boundary never occurs.
  const section = (some: Buffer, isPart: boolean) =>
    isPart ? walk(some, inside, depth + 1) : [bare(some, "text/plain")];
  let from = 0;
  let isOpen = false;
  let lines = 0;
  for (const { start, end, closes } of delimiters(body, boundary)) {
    if (++lines > 2 * MAX_PARTS) throw tooManyParts();
    const before = Math.max(from, start);
    yield* section(body.subarray(from, before), isOpen);
    yield bare(body.subarray(before, end), STRUCTURE);
    [from, isOpen] = [end, !closes];
  }
  yield* section(body.subarray(from), isOpen);
}

/** Each with the line break before it, which belongs to it. */
function* delimiters(body: Buffer, boundary: string) {
  const sought = Buffer.from(`--${boundary}`);
  for (let at = body.indexOf(sought); at >= 0; at = body.indexOf(sought, at + sought.length)) {
    if (at > 0 && body[at - 1] !== 10) continue;
    const end = body.indexOf(10, at) + 1 || body.length;
    const rest = /^(--)?[ \t]*[\r\n]*$/.exec(body.toString("latin1", at + sought.length, Math.min(end, at + 1000)));
    let start = Math.max(0, at - 1);
    while (body[start - 1] === 13) start--;
    if (rest) yield { start, end, closes: rest[1] !== undefined };
  }
}

function readPart(bytes: Buffer, defaultType: string): Part & { boundary?: string } {
  let length = 0;
  // Headers end after a blank line, or before a line that is no header.
  while (length < Math.min(bytes.length, MAX_HEADER_BYTES)) {
    const next = bytes.indexOf(10, length) + 1 || bytes.length;
    const line = bytes.toString("latin1", length, Math.min(next, length + 1000));
    const isBlank = /^\r*\n$/.test(line);
    if (isBlank || /^(?:[ \t]|From |[!-9;-~]*[ \t]*:)/.test(line)) length = next;
    if (isBlank || length !== next) break;
  }
  const head = bytes.subarray(0, length);
  const headers = head.toString("latin1", 0, MAX_HEADER_BYTES).replace(/\r*\n(?=[ \t])/g, "");
  const header = (name: string) => new RegExp(`^${name}:(.*)`, "im").exec(headers)?.[1];
  const firstWord = (value = "") => /^[\s"]*(?:\([^)]*\)\s*)?([\w./+-]*)/.exec(value)?.[1]?.toLowerCase() ?? "";
  const contentType = header("content-type") ?? defaultType;
  const type = firstWord(contentType) || "application/octet-stream";
  const isMultipart = type.startsWith("multipart/");
  const boundary = isMultipart ? libmime.parseHeaderValue(contentType).params.boundary?.trimEnd() : undefined;
  return {
    head,
    body: bytes.subarray(length),
    type: isMultipart && !boundary ? "text/plain" : type,
    encoding: firstWord(header("content-transfer-encoding")),
    disposition: firstWord(header("content-disposition")),
    boundary,
  };
}

/** Some programs write pasted pictures into the HTML itself. Those over this size are left out. */
const LARGEST_PICTURE = 10_000;

function withoutPictures(html: Buffer): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let at = html.indexOf("data:image/"); at >= 0; at = html.indexOf("data:image/", at + 1)) {
    const quote = html[at - 1];
    const end = quote === 34 || quote === 39 ? html.indexOf(quote, at) : -1;
    if (end - at < LARGEST_PICTURE || html.subarray(at, end).includes(">")) continue;
    kept.push(html.subarray(from, at));
    from = at = end;
  }
  return from === 0 ? html : Buffer.concat([...kept, html.subarray(from)]);
}

function endsOf(text: Buffer, most: number): Buffer {
  function near(position: number): number {
    let at = position - (position % 2);
    // Half a letter would make the parser doubt that the text is UTF-8. UTF-16 has zeros, and its letters come in pairs.
    if (!text.subarray(0, 1000).includes(0)) while (at > position - 5 && ((text[at] ?? 0) & 0xc0) === 0x80) at--;
    return at;
  }
  return Buffer.concat([text.subarray(0, near(most / 2)), GAP, text.subarray(near(text.length - most / 2))]);
}
