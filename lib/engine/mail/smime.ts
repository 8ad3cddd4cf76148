import { type AsnType, Constructed, fromBER, ObjectIdentifier, OctetString } from "asn1js";
import { MAX_MAIL_BYTES } from "./limits.ts";

/** The content types of RFC 5652 and RFC 5083. */
const SIGNED = "1.2.840.113549.1.7.2";
const ENVELOPED = ["1.2.840.113549.1.7.3", "1.2.840.113549.1.9.16.1.23"];

/** Programs that stream cut the content into pieces of 1 kB, each a node. */
const LIMITS = { maxContentLength: MAX_MAIL_BYTES, maxNodes: 100_000, parseEmbedded: false, copyInput: false };

/** The mail inside an opaque signature, which needs no key. The signature is not checked, and vouches for nothing. */
export function readSmime(bytes: Uint8Array): Uint8Array | "encrypted" | undefined {
  const { result } = fromBER(bytes, LIMITS);
  const type = childAt(result, [0]);
  if (!(type instanceof ObjectIdentifier)) return undefined;
  if (ENVELOPED.includes(type.getValue())) return "encrypted";
  // ContentInfo.content → SignedData.encapContentInfo → eContent
  const content = type.getValue() === SIGNED && childAt(result, [1, 0, 2, 1, 0]);
  return content instanceof OctetString ? new Uint8Array(content.getValue()) : undefined;
}

function childAt(root: AsnType, path: number[]): AsnType | undefined {
  return path.reduce<AsnType | undefined>(
    (node, position) => (node instanceof Constructed ? node.valueBlock.value[position] : undefined),
    root,
  );
}
