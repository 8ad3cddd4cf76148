import { isUtf8 } from "node:buffer";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { MimeNode, SplitterChunk } from "@zone-eu/mailsplit";
import type { Mentions } from "./mentions.ts";

/** Other parts, such as a PDF, would break if their bytes were changed. */
const TEXTUAL = /^(text|message)\//;

/**
 * Takes an address out of a mail's headers and texts, in whatever transfer encoding. Parts that do not hold it keep
 * their bytes. `remains` says that it is still in a part that cannot be rewritten.
 */
export async function redactSource(
  source: Uint8Array,
  person: Mentions,
): Promise<{ source: Buffer; remains: boolean }> {
  const { default: mailsplit } = await import("@zone-eu/mailsplit");
  const chunks: SplitterChunk[] | null = await new mailsplit.Splitter({ ignoreEmbedded: true })
    .end(source)
    .toArray()
    .catch(() => null);
  if (!chunks) return { source: asText(Buffer.from(source), person.removedFrom), remains: false };

  const pieces: Buffer[] = [];
  let remains = false;
  let body: Buffer[] = [];
  for (const [position, chunk] of chunks.entries()) {
    if (chunk.type === "node") pieces.push(asText(chunk.getHeaders(), (block) => withoutIn(block, person)));
    else if (chunk.type === "data") pieces.push(asText(chunk.value, person.removedFrom));
    else {
      body.push(chunk.value);
      if (chunks[position + 1]?.type === "body") continue;
      const part = await redactPart(chunk.node, Buffer.concat(body), person);
      pieces.push(part.encoded);
      remains ||= part.remains;
      body = [];
    }
  }
  return { source: Buffer.concat(pieces), remains };
}

function withoutIn(headerBlock: string, person: Mentions): string {
  return headerBlock.replace(/^\S.*(?:\r?\n[ \t].*)*/gm, person.removedFromHeader);
}

async function redactPart(
  node: Pick<MimeNode, "contentType" | "getDecoder" | "getEncoder">,
  encoded: Buffer,
  person: Mentions,
) {
  const content = await through(node.getDecoder(), encoded);
  const redacted = asText(content, person.removedFrom);
  if (redacted.equals(content)) return { encoded, remains: false };
  if (!TEXTUAL.test(node.contentType || "text/plain")) return { encoded, remains: true };
  return { encoded: await through(node.getEncoder(), redacted), remains: false };
}

function through(stream: Duplex, bytes: Buffer): Promise<Buffer> {
  return buffer(stream.end(bytes));
}

/** Latin-1 gives every byte back as it was, whatever the real character set. */
function asText(bytes: Buffer, change: (text: string) => string): Buffer {
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return Buffer.from(change(bytes.toString(encoding)), encoding);
}
