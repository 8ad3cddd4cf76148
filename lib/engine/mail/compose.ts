import { hash, randomUUID } from "node:crypto";
import { domainToASCII } from "node:url";
import { encode as encodeBase64, wrap as wrapBase64 } from "nodemailer/lib/base64";
import { encodeWord, foldLines, hasLongerLines, isPlainText } from "nodemailer/lib/mime-funcs";
import MimeNode from "nodemailer/lib/mime-node";
import { encode as encodeQuoted, wrap as wrapQuoted } from "nodemailer/lib/qp";
import { SortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { domainOf, invalidAddress, isMailbox } from "./address.ts";
import type { Line } from "./formatted.ts";
import type { Address, Mail } from "./mail.ts";
import { asBuffer } from "./mime.ts";
import { bodyHtml, bodyText, type Wording } from "./reply-text.ts";

export { forwardSubject, replySubject } from "./subject.ts";

export interface Outgoing extends Wording {
  from: Address;
  to: Address[];
  cc?: Address[];
  subject: string;
  /** Adds an HTML part, beside the plain one that `text` gives. */
  formatted?: Line[] | null;
  messageId: string;
  date: number;
  answering?: Pick<Mail, "messageId" | "references">;
  autoSubmitted?: "auto-replied" | "auto-generated";
  attachments?: { name: string; type: string; bytes: Uint8Array }[];
  /** Further headers. Those that this module writes, and Bcc, are refused. */
  headers?: Record<string, string>;
}

const LINE_LENGTH = 76;
const MAX_SMTP_LINE_LENGTH = 998;
const MAX_REFERENCES = 20;
const MESSAGE_ID = /^<[!-;=?-~]{1,900}>$/;
const HEADER_NAME = /^[a-z][a-z\d-]{0,70}$/i;
const RESERVED =
  /^(?:from|to|cc|bcc|subject|date|message-id|in-reply-to|references|mime-version|content-.*|resent-.*)$/i;

export function newMessageId(fromAddress: string, unique: string = randomUUID()): string {
  const domain = domainOf(asciiAddress(fromAddress));
  return `<${unique}@${/^[a-z\d.-]+$/.test(domain) ? domain : "sortroom.invalid"}>`;
}

/** With an accented domain in punycode, which every server takes. What stands before the @ has no such form. */
export function asciiAddress(address: string): string {
  return address.replace(/(?<=@)[^@]*[^ -~][^@]*$/, (domain) => domainToASCII(domain) || domain);
}

/** The same input gives the same bytes, so the copy for the Sent folder can be composed again. */
export async function composeMail(mail: Outgoing): Promise<Buffer> {
  const head = headerLines(mail).join("\r\n");
  const plain = textPart("plain", bodyText(mail));
  const body = mail.formatted
    ? multipart("alternative", [plain, textPart("html", bodyHtml(mail.formatted, mail))], mail.messageId).join("")
    : plain;
  if (!mail.attachments?.length) return Buffer.from(`${head}\r\n${body}`);
  const pieces = multipart("mixed", [body, ...mail.attachments.map(attachmentPart)], mail.messageId);
  return Buffer.concat([`${head}\r\n`, ...pieces].map((piece) => Buffer.from(piece)));
}

/** In pieces, since attachments can be large. */
function multipart(subtype: "mixed" | "alternative", parts: string[], messageId: string): string[] {
  // A part that holds something like a boundary goes into the hash, and no text can hold its own hash.
  const seed = messageId + parts.filter((part) => part.includes("--=_")).join("");
  const boundary = `=_${hash("sha256", seed).slice(0, 32)}`;
  return [
    `Content-Type: multipart/${subtype};\r\n boundary="${boundary}"\r\n`,
    ...parts.flatMap((part) => [`\r\n--${boundary}\r\n`, part]),
    `\r\n--${boundary}--\r\n`,
  ];
}

function headerLines(mail: Outgoing): string[] {
  if (!MESSAGE_ID.test(mail.messageId)) throw invalidHeader("Message-ID");
  const lines = [addressLine("From", [mail.from])];
  if (mail.to.length > 0) lines.push(addressLine("To", mail.to));
  if (mail.cc?.length) lines.push(addressLine("Cc", mail.cc));
  lines.push(
    textLine("Subject", mail.subject),
    `Date: ${new Date(mail.date).toUTCString().replace("GMT", "+0000")}`,
    `Message-ID: ${mail.messageId}`,
  );
  if (mail.answering) lines.push(...threadLines(mail.answering));
  if (mail.autoSubmitted) lines.push(`Auto-Submitted: ${mail.autoSubmitted}`, "X-Auto-Response-Suppress: All");
  for (const [name, value] of Object.entries(mail.headers ?? {})) {
    if (!HEADER_NAME.test(name) || RESERVED.test(name)) throw invalidHeader(name);
    lines.push(textLine(name, value));
  }
  lines.push("MIME-Version: 1.0");
  return lines;
}

function threadLines({ messageId, references }: NonNullable<Outgoing["answering"]>): string[] {
  const parent = messageId !== null && MESSAGE_ID.test(messageId) ? [messageId] : [];
  const chain = [...references.filter((id) => id !== messageId && MESSAGE_ID.test(id)), ...parent];
  // RFC 5537: keep the first, which names the thread, and the latest.
  chain.splice(1, chain.length - MAX_REFERENCES);
  const lines = parent.map((id) => `In-Reply-To: ${id}`);
  return chain.length > 0 ? [...lines, `References: ${chain.join("\r\n ")}`] : lines;
}

/** Shared, since each node draws a random boundary. */
const headerEncoder = new MimeNode();

function addressLine(header: string, people: Address[]): string {
  const written = people.map(({ name, address }) => {
    if (!isMailbox(address)) throw invalidAddress(address);
    return headerEncoder.encodeHeaderValue(header, { name: clip(headerText(name), 200), address });
  });
  return foldLines(`${header}: ${written.join(", ")}`, LINE_LENGTH);
}

function textLine(header: string, value: string): string {
  const text = headerText(value);
  // A long word cannot be folded, and a literal "=?" would be decoded by the reader.
  const safeAsItIs = isPlainText(text) && !/=\?|\S{200}/.test(text);
  return foldLines(`${header}: ${safeAsItIs ? text : encodeWord(text, "B", 52)}`, LINE_LENGTH);
}

function headerText(value: string): string {
  return oneLine(value.replace(/\p{Cc}/gu, " ")).toWellFormed();
}

function textPart(subtype: "plain" | "html", text: string): string {
  const lines = withCrlf(`${text}\n`);
  const plain = isPlainText(lines) && !hasLongerLines(lines, LINE_LENGTH);
  const body = plain ? lines : wrapQuoted(encodeQuoted(lines), LINE_LENGTH);
  return `Content-Type: text/${subtype}; charset=utf-8\r\nContent-Transfer-Encoding: ${plain ? "7bit" : "quoted-printable"}\r\n\r\n${body}`;
}

function attachmentPart({ name, type, bytes }: NonNullable<Outgoing["attachments"]>[number]): string {
  // MIME allows no base64 for an attached mail. One that needs it travels as a plain file instead.
  const enclosed = type === "message/rfc822" ? sevenBitText(bytes) : null;
  const usable = enclosed !== null || /^(?!multipart\/|message\/)[\w.+-]+\/[\w.+-]+$/i.test(type);
  const node = new MimeNode(usable ? type : "application/octet-stream", {
    rootNode: new MimeNode(),
    filename: clip(headerText(name), 255) || "attachment",
  });
  node.setHeader("Content-Transfer-Encoding", enclosed === null ? "base64" : "7bit");
  return `${node.buildHeaders()}\r\n\r\n${enclosed ?? wrapBase64(encodeBase64(asBuffer(bytes)), LINE_LENGTH)}`;
}

function sevenBitText(bytes: Uint8Array): string | null {
  const text = asBuffer(bytes).toString("latin1");
  const fits = isPlainText(text) && text.split("\n").every((line) => line.length <= MAX_SMTP_LINE_LENGTH);
  return fits ? withCrlf(text) : null;
}

function withCrlf(text: string): string {
  return text.replace(/\r\n?|\n/g, "\r\n");
}

function invalidHeader(name: string): SortroomError {
  const header = clip(oneLine(name), 100);
  return new SortroomError("invalid", {
    code: "invalid-header",
    message: `The header "${header}" cannot be set this way.`,
    remedy: "Leave it out, or use a name of your own such as X-Order.",
    values: { header },
  });
}
