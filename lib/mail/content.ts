import type { Email } from "postal-mime";
import { clip, oneLine } from "../base/text.ts";
import { bytesOf, readMime, storable } from "./mime.ts";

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

export async function readContent(source: Uint8Array): Promise<MailContent> {
  return contentOf(await readMime(source));
}

export function contentOf(email: Email): MailContent {
  return {
    html: email.html?.trim() ? storable(email.html) : null,
    attachments: email.attachments.map((part, index) => ({
      name: fileName(part.filename ?? "") || `attachment-${index + 1}${EXTENSIONS.get(part.mimeType) ?? ""}`,
      type: MEDIA_TYPE.test(part.mimeType) ? part.mimeType : "application/octet-stream",
      contentId: part.contentId ? storable(part.contentId).replace(/^<|>$/g, "") : null,
      bytes: bytesOf(part),
    })),
  };
}

/** No path, and none of the direction marks that make "fdp.exe" read as "exe.pdf". */
function fileName(given: string): string {
  const name = oneLine(storable(given))
    .replace(/[\p{Cc}\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu, "")
    .replace(/[/\\]/g, "_");
  if (/^\.*$/.test(name)) return "";
  return name.length <= 255 ? name : clip(name, 240) + name.slice(-15).toWellFormed();
}
