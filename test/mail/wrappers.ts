import { Constructed, Integer, ObjectIdentifier, OctetString, Sequence, Set as SetOf } from "asn1js";
import { letter } from "./letters.ts";

const base64 = (bytes) => Buffer.from(bytes).toString("base64").replace(/.{76}/g, "$&\n");
export const binaryPart = (type, name, bytes) =>
  `Content-Type: ${type}; name="${name}"\nContent-Transfer-Encoding: base64\n\n${base64(bytes)}`;

const tagged = (...value) => new Constructed({ idBlock: { tagClass: 3, tagNumber: 0 }, value });
const typed = (type, content) =>
  new Sequence({ value: [new ObjectIdentifier({ value: `1.2.840.113549.1.7.${type}` }), tagged(content)] });

function smime(content, headers) {
  return letter(
    { ...headers, "Content-Type": "application/pkcs7-mime; name=smime.p7m", "Content-Transfer-Encoding": "base64" },
    base64(content.toBER()),
  );
}

/** In two pieces, as programs that stream write it. It has no signer, which a reader does not look at. */
export function signed(inner, headers = {}) {
  const bytes = Buffer.from(inner);
  const pieces = [bytes.subarray(0, 20), bytes.subarray(20)].map((valueHex) => new OctetString({ valueHex }));
  const content = typed(1, new OctetString({ isConstructed: true, value: pieces }));
  return smime(
    typed(2, new Sequence({ value: [new Integer({ value: 1 }), new SetOf(), content, new SetOf()] })),
    headers,
  );
}

export const enveloped = (headers = {}) =>
  smime(typed(3, new Sequence({ value: [new Integer({ value: 0 })] })), headers);

const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer);

function attribute(level, id, value) {
  return Buffer.concat([Buffer.from([level]), numbers(id, value.length), value, Buffer.alloc(2)]);
}

function properties(...list) {
  const sized = ([tag, value]) => [numbers(tag, 1, value.length), value, Buffer.alloc(-value.length & 3)];
  return Buffer.concat([numbers(list.length + 1), numbers(0x0e070003, 1), ...list.flatMap(sized)]);
}

export function winmail({ html = "", files = {} }) {
  return Buffer.concat([
    numbers(0x223e9f78),
    Buffer.alloc(2),
    attribute(1, 0x69007, numbers(1250, 0)),
    attribute(1, 0x69003, properties([0x10130102, Buffer.from(html, "latin1")])),
    ...Object.entries(files).flatMap(([name, content]) => [
      attribute(2, 0x69002, Buffer.alloc(14)),
      attribute(2, 0x18010, Buffer.from("SHORT~1.DAT\0")),
      attribute(2, 0x6800f, Buffer.from(content)),
      attribute(2, 0x69005, properties([0x3707001f, Buffer.from(`${name}\0`, "utf16le")])),
    ]),
  ]);
}
