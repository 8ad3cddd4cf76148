import { getEncoding } from "encoding-sniffer/sniffer";

/** Only markup declares its encoding in words. In other text a meta tag is just text, and only a byte-order mark counts. */
const DECLARED_WITHIN = { markup: 16_384, plain: 3 };

/** Text in the encoding that the file declares or a person chose, or else in UTF-8. Undefined if it is not that. */
export function decodeText(
  bytes: Uint8Array,
  chosen: string | undefined,
  kind: keyof typeof DECLARED_WITHIN = "plain",
) {
  const hints = { userEncoding: chosen, defaultEncoding: "utf-8", maxBytes: DECLARED_WITHIN[kind] };
  try {
    const text = new TextDecoder(getEncoding(bytes, hints), { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
