// Outlook's winmail.dat, after [MS-OXTNEF]. The one package for it replaces String.prototype.replaceAll, writes to
// standard output and trusts every length in the file.
import { MAX_PARTS } from "./limits.ts";
import { asBuffer, storable } from "./mime.ts";
import { attachmentOf, type Parts, typeByName } from "./parts.ts";

const SIGNATURE = 0x223e9f78;
const ATTRIBUTE = {
  body: 0x800c,
  fileData: 0x800f,
  fileName: 0x8010,
  fileStart: 0x9002,
  mailProperties: 0x9003,
  fileProperties: 0x9005,
  codePage: 0x9007,
};
const PROPERTY = {
  body: 0x1000,
  html: 0x1013,
  fileData: 0x3701,
  fileName: 0x3707,
  fileType: 0x370e,
  contentId: 0x3712,
  htmlCodePage: 0x3fde,
};
const TYPE = { object: 0x0d, text: 0x1e, unicode: 0x1f, guid: 0x48, binary: 0x102, many: 0x1000 };
const EIGHT_BYTE_TYPES = [0x05, 0x06, 0x07, 0x14, 0x40];

type Properties = Map<number, { type: number; value: Buffer }>;

export function isTnef(bytes: Uint8Array): boolean {
  return bytes.length > 6 && asBuffer(bytes).readUInt32LE() === SIGNATURE;
}

/** `complete` is false when it holds something that is no file, such as an Outlook item. Throws when it is cut short. */
export async function readTnef(bytes: Buffer): Promise<Parts & { complete: boolean }> {
  const { mail, files, codePage } = readAttributes(bytes);
  const { default: iconv } = await import("iconv-lite");
  function textOf(properties: Properties, id: number, page = codePage): string | undefined {
    const property = properties.get(id);
    const encoding = property?.type === TYPE.unicode ? "utf-16le" : (CODE_PAGES.get(page) ?? `cp${page}`);
    return property && storable(iconv.decode(property.value, encoding)).replaceAll("\r\n", "\n").trim();
  }
  const attachments = files.flatMap((file, position) => {
    const data = file.get(PROPERTY.fileData);
    if (!data || data.type === TYPE.object) return [];
    const name = textOf(file, PROPERTY.fileName) ?? "";
    const type = textOf(file, PROPERTY.fileType)?.toLowerCase() ?? typeByName(name);
    return attachmentOf({ name, type, contentId: textOf(file, PROPERTY.contentId), bytes: data.value }, position);
  });
  const html = textOf(mail, PROPERTY.html, mail.get(PROPERTY.htmlCodePage)?.value.readUInt32LE()) || null;
  const plain = textOf(mail, PROPERTY.body) ?? "";
  const text = plain || html === null ? plain : (await import("./html-text.ts")).htmlText(html);
  return { text, hasPlain: plain !== "", html, attachments, complete: attachments.length === files.length };
}

/** Those that iconv-lite does not know by number. */
const CODE_PAGES = new Map([
  [65001, "utf-8"],
  [20127, "ascii"],
]);

/** An attribute and the property that says the same are both kept as the property; the later and fuller one wins. */
function readAttributes(bytes: Buffer) {
  const mail: Properties = new Map();
  const files: Properties[] = [];
  let codePage = 1252;
  const input = cursor(bytes.subarray(6));
  // Some servers add a line break after the last attribute.
  while (input.left() > 10) {
    const id = input.take(5).readUInt16LE(1);
    const value = input.take(input.number());
    input.take(2);
    const file = files.at(-1);
    if (id === ATTRIBUTE.codePage) codePage = value.readUInt32LE() || codePage;
    else if (id === ATTRIBUTE.body) mail.set(PROPERTY.body, { type: TYPE.text, value });
    else if (id === ATTRIBUTE.mailProperties) readProperties(value, mail);
    else if (id === ATTRIBUTE.fileStart) files.push(new Map());
    else if (id === ATTRIBUTE.fileName) file?.set(PROPERTY.fileName, { type: TYPE.text, value });
    else if (id === ATTRIBUTE.fileData) file?.set(PROPERTY.fileData, { type: TYPE.binary, value });
    else if (id === ATTRIBUTE.fileProperties && file) readProperties(value, file);
    if (files.length > MAX_PARTS) throw new RangeError("Too many files");
  }
  return { mail, files, codePage };
}

function readProperties(bytes: Buffer, into: Properties): void {
  const input = cursor(bytes);
  for (let count = input.number(); count > 0; count--) {
    const tag = input.number();
    const id = tag >>> 16;
    const type = tag & 0xffff & ~TYPE.many;
    if (id >= 0x8000) {
      // A named property has a GUID, and then a number or a string.
      input.take(16);
      input.padded(input.number() === 0 ? 4 : input.number());
    }
    const isSized = [TYPE.object, TYPE.text, TYPE.unicode, TYPE.binary].includes(type);
    const width = type === TYPE.guid ? 16 : EIGHT_BYTE_TYPES.includes(type) ? 8 : 4;
    for (let values = isSized || tag & TYPE.many ? input.number() : 1; values > 0; values--)
      into.set(id, { type, value: input.padded(isSized ? input.number() : width) });
  }
}

function cursor(bytes: Buffer) {
  let at = 0;
  function take(length: number): Buffer {
    if (at + length > bytes.length) throw new RangeError("The file is cut short");
    at += length;
    return bytes.subarray(at - length, at);
  }
  return {
    take,
    left: () => bytes.length - at,
    number: () => take(4).readUInt32LE(),
    padded: (length: number) => take(length + (-length & 3)).subarray(0, length),
  };
}
