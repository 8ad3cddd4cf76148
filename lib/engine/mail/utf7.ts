import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { asBuffer } from "./mime.ts";

const UTF7 = /^(?:unicode-1-1-)?utf-7$/i;

export function mayBeUtf7(source: Uint8Array): boolean {
  const bytes = asBuffer(source);
  return bytes.includes("utf-7") || bytes.includes("UTF-7");
}

/** The mail with its UTF-7 text parts in UTF-8. The parser knows only the encodings that browsers know. */
export async function withoutUtf7(source: Uint8Array): Promise<Buffer> {
  const { default: mailsplit } = await import("@zone-eu/mailsplit");
  const rewriter = new mailsplit.Rewriter(
    ({ charset, contentType }) => UTF7.test(charset || "") && /^text\//.test(contentType || ""),
  );
  rewriter.on("node", ({ node, decoder, encoder }) => {
    node.setCharset("utf-8");
    buffer(decoder)
      .then(decodeUtf7)
      .then(
        (text) => encoder.end(Buffer.from(text)),
        (error) => rewriter.destroy(error),
      );
  });
  return pipeline([asBuffer(source)], new mailsplit.Splitter(), rewriter, new mailsplit.Joiner(), buffer);
}

export async function decodeUtf7(bytes: Buffer): Promise<string> {
  const { default: iconv } = await import("iconv-lite");
  return iconv.decode(bytes, "utf-7");
}
