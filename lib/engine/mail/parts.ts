import { clip, oneLine } from "#platform/base/text.ts";
import { bytesOf, type Mime, storable } from "./mime.ts";

export interface AttachmentContent {
  name: string;
  type: string;
  /** Without angle brackets, as a `cid:` link spells it. */
  contentId: string | null;
  bytes: Uint8Array;
}

/** The parts of a mail that are too big to store twice. */
export interface MailContent {
  html: string | null;
  /** In the order of `Mail.attachments`. */
  attachments: AttachmentContent[];
}

export interface Parts extends MailContent {
  /** The plain part, or else the HTML as text. */
  text: string;
  hasPlain: boolean;
}

const MEDIA_TYPE = /^[\w.+-]{1,100}\/[\w.+-]{1,100}$/;
const EXTENSIONS = new Map([
  ["message/rfc822", ".eml"],
  ["message/delivery-status", ".txt"],
  ["text/rfc822-headers", ".txt"],
  ["text/plain", ".txt"],
  ["text/calendar", ".ics"],
  ["application/pdf", ".pdf"],
  ["image/png", ".png"],
  ["image/jpeg", ".jpg"],
  ["image/gif", ".gif"],
]);

/** The parts as they were sent, with nothing unpacked. The fingerprint rests on exactly these. */
export async function partsOf(email: Mime): Promise<Parts> {
  const html = email.html?.trim() ? storable(email.html) : null;
  const plain = storable(email.text ?? "").trim();
  return {
    text: plain || html === null ? plain : (await import("./html-text.ts")).htmlText(html),
    hasPlain: plain !== "",
    html,
    attachments: email.attachments.map((part, position) =>
      attachmentOf(
        { name: part.filename, type: part.mimeType, contentId: part.contentId, bytes: bytesOf(part) },
        position,
      ),
    ),
  };
}

export interface GivenFile {
  name?: string | null;
  type?: string;
  contentId?: string;
  bytes: Uint8Array;
}

export function attachmentOf({ name, type = "", contentId, bytes }: GivenFile, position: number): AttachmentContent {
  return {
    name: fileName(name ?? "") || `attachment-${position + 1}${EXTENSIONS.get(type) ?? ""}`,
    type: MEDIA_TYPE.test(type) ? type : "application/octet-stream",
    contentId: contentId ? storable(contentId).replace(/^<|>$/g, "") : null,
    bytes,
  };
}

/** For a file that comes with no type. */
export function typeByName(name: string): string | undefined {
  return [...EXTENSIONS].findLast(([, extension]) => name.toLowerCase().endsWith(extension))?.[0];
}

/** No path, and none of the direction marks that make "fdp.exe" read as "exe.pdf". */
function fileName(given: string): string {
  const name = oneLine(storable(given))
    .replace(/[\p{Cc}\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu, "")
    .replace(/[/\\]/g, "_");
  if (/^\.*$/.test(name)) return "";
  return name.length <= 255 ? name : clip(name, 240) + name.slice(-15).toWellFormed();
}
