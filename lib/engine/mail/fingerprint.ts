import { createHash, hash } from "node:crypto";
import type { HeaderIndex } from "./headers.ts";
import type { Parts } from "./parts.ts";

/** What the author's program writes. Servers on the way add and change the others. */
const AUTHORED = ["message-id", "date", "from", "reply-to", "to", "cc", "subject", "in-reply-to"];
const DIGITS = 32;
const SLICE = 64 * 1024;

/** Hashes decoded content, so that line endings, folding and a change of transfer encoding do not count. */
export function fingerprintOf(
  headers: HeaderIndex,
  { text, html, attachments }: Parts,
  shortened: string[] = [],
): string {
  const parts = [
    AUTHORED.map((name) => headers.get(name) ?? "")
      .join("\0")
      .replace(/[ \t]+/g, ""),
    text,
    html?.trim() ?? "",
    ...attachments.map(({ name, bytes }) => name + fileDigest(bytes)),
    ...shortened,
  ];
  return digest(parts.join("\0"));
}

/** A text file may travel unencoded, and then its line endings change with the mail's. */
export function fileDigest(file: Uint8Array): string {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  if (bytes.includes(0)) return digest(bytes);
  let end = bytes.length;
  while (end > 0 && /\s/.test(String.fromCharCode(bytes[end - 1] ?? 0))) end--;
  const sum = createHash("sha256");
  for (let at = 0, next = 0; at < end; at = next) {
    next = Math.min(end, at + SLICE + (bytes[at + SLICE] === 10 ? 1 : 0));
    sum.update(bytes.toString("latin1", at, next).replaceAll("\r\n", "\n"));
  }
  return sum.digest("hex").slice(0, DIGITS);
}

function digest(data: Buffer | string): string {
  return hash("sha256", data).slice(0, DIGITS);
}
