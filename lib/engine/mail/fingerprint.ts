import { hash } from "node:crypto";
import type { HeaderIndex } from "./headers.ts";
import { asBuffer } from "./mime.ts";
import type { Parts } from "./parts.ts";

/** What the author's program writes. Servers on the way add and change the others. */
const AUTHORED = ["message-id", "date", "from", "reply-to", "to", "cc", "subject", "in-reply-to"];

/** Hashes decoded content, so that line endings, folding and a change of transfer encoding do not count. */
export function fingerprintOf(headers: HeaderIndex, { text, html, attachments }: Parts): string {
  const parts = [
    AUTHORED.map((name) => headers.get(name) ?? "")
      .join("\0")
      .replace(/[ \t]+/g, ""),
    text,
    html?.trim() ?? "",
    ...attachments.map(({ name, bytes }) => name + digest(comparable(asBuffer(bytes)))),
  ];
  return digest(parts.join("\0"));
}

/** A text file may travel unencoded, and then its line endings change with the mail's. */
function comparable(bytes: Buffer): Buffer | string {
  return bytes.includes(0) ? bytes : bytes.toString("latin1").replaceAll("\r\n", "\n").trimEnd();
}

function digest(data: Buffer | string): string {
  return hash("sha256", data).slice(0, 32);
}
