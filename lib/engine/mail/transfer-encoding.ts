const SLICE = 64 * 1024;
const [TAB, LF, CR, SPACE, EQUALS] = [9, 10, 13, 32, 61];

/** The same bytes as the parser gives, in one buffer where it holds four. A body that is not encoded is not copied. */
export function decodeBody(body: Buffer, encoding: string): Buffer {
  if (encoding === "base64") return fromBase64(body);
  return encoding === "quoted-printable" ? fromQuotedPrintable(body) : body;
}

function fromBase64(body: Buffer): Buffer {
  const bytes = Buffer.alloc(Math.ceil(body.length * 0.75));
  let length = 0;
  let rest = "";
  for (let at = 0; at < body.length; at += SLICE) {
    // Some programs pad every line.
    const units = (rest + body.toString("latin1", at, at + SLICE).replace(/[^A-Za-z\d+/=]+/g, "")).split(/=+/);
    const open = units.pop() ?? "";
    const whole = open.length - (open.length % 4);
    for (const unit of [...units, open.slice(0, whole)]) length += bytes.write(unit, length, "base64");
    rest = open.slice(whole);
  }
  return bytes.subarray(0, length + bytes.write(rest, length, "base64"));
}

const HEX = Int8Array.from({ length: 256 }, (_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase()),
);

function fromQuotedPrintable(body: Buffer): Buffer {
  const bytes = Buffer.alloc(body.length);
  const digit = (at: number) => HEX[body[at] ?? 0] ?? -1;
  let length = 0;
  for (let at = 0, next = 0; at < body.length; at = next) {
    next = body.indexOf(LF, at) + 1 || body.length;
    let lineBreak = next;
    while (lineBreak > at && (body[lineBreak - 1] === LF || body[lineBreak - 1] === CR)) lineBreak--;
    let end = lineBreak;
    while (end > at && (body[end - 1] === SPACE || body[end - 1] === TAB)) end--;
    const isSoft = end > at && body[end - 1] === EQUALS;
    if (isSoft) end--;
    while (at < end) {
      const isEscape = body[at] === EQUALS && at + 2 < end && digit(at + 1) >= 0 && digit(at + 2) >= 0;
      bytes[length++] = isEscape ? digit(at + 1) * 16 + digit(at + 2) : (body[at] ?? 0);
      at += isEscape ? 3 : 1;
    }
    if (!isSoft) for (at = lineBreak; at < next; at++) bytes[length++] = body[at] ?? 0;
  }
  return bytes.subarray(0, length);
}
