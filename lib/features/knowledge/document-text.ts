import { stripVTControlCharacters } from "node:util";
import { decodeText } from "#platform/base/decode.ts";
import { pdfText } from "./pdf-text.ts";
import { knowledgeError } from "./problems.ts";

export interface DocumentFile {
  name: string;
  /** The media type, which browsers and mail programs often leave empty or get wrong. */
  type: string;
  bytes: Uint8Array;
  /** Of a text file. Needed only if it is not UTF-8 and declares none. */
  encoding?: string | undefined;
}

export const MAX_DOCUMENT_BYTES = 10 * 1024 * 1024;
export const MAX_DOCUMENT_CHARACTERS = 1_000_000;

/** The readable text of a Markdown, text, HTML, Word or PDF file, and the numbers of pages with no words, such as scans. */
export async function documentText(file: DocumentFile): Promise<{ text: string; unreadPages: number[] }> {
  const { name } = file;
  if (file.bytes.length > MAX_DOCUMENT_BYTES) throw fileTooLarge(name);
  const isPdf = file.bytes.length > 0 && (/\.pdf$/i.test(name) || /^application\/pdf/i.test(file.type));
  const found = isPdf ? await pdfText(name, file.bytes) : { text: await read(file), unreadPages: [] };
  const text = tidyText(found.text);
  if (!text) throw knowledgeError("document-empty", { name });
  if (text.length > MAX_DOCUMENT_CHARACTERS)
    throw knowledgeError("document-too-large", { name, limit: "1,000,000 characters" });
  return { ...found, text };
}

export function fileTooLarge(name: string) {
  return knowledgeError("document-too-large", { name, limit: "10 MB" });
}

/** One form for text however it was saved or typed. PostgreSQL cannot store a NUL. */
export function tidyText(text: string): string {
  return stripVTControlCharacters(text)
    .toWellFormed()
    .normalize()
    .replace(/\r\n?|[\f\u2028\u2029]/g, "\n")
    .replace(/\u00ad\n*|[\u200b\ufeff]|[^\P{Cc}\n\t]/gu, "")
    .replaceAll("\u00a0", " ")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

async function read(file: DocumentFile): Promise<string> {
  const { name, type } = file;
  if (file.bytes.length === 0) return "";
  if (/\.docx$/i.test(name) || /wordprocessingml\.document/i.test(type))
    return (await import("./word-text.ts")).wordText(name, file.bytes);
  if (/\.x?html?$/i.test(name) || /^text\/html|^application\/xhtml/i.test(type))
    return (await import("./page-text.ts")).pageText(decode(file, "markup"));
  if (/\.xml$/i.test(name) || /^(?:text|application)\/xml/i.test(type)) return decode(file, "markup");
  if (/\.(?:md|markdown|txt|text)$/i.test(name) || /^text\/(?!rtf)/i.test(type)) return decode(file, "plain");
  throw knowledgeError("document-unsupported", { name });
}

function decode({ name, bytes, encoding }: DocumentFile, kind: "markup" | "plain"): string {
  const text = decodeText(bytes, encoding, kind);
  if (text === undefined) throw knowledgeError("document-encoding", { name, encoding: encoding ?? "utf-8" });
  return text;
}
