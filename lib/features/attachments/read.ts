import Papa from "papaparse";
import { readContent } from "#engine/mail/content.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { asBuffer } from "#engine/mail/mime.ts";
import type { AttachmentContent } from "#engine/mail/parts.ts";
import { isPdf, isReadable } from "#engine/mail/readable.ts";
import { inColumns, type Lines, linesOf, textOfLines } from "#engine/steps/cells.ts";
import { MAX_DOCUMENT_BYTES, tidyText } from "#features/knowledge/document-text.ts";
import { decodeText } from "#platform/base/decode.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { pdfLines } from "./pdf-lines.ts";
import { type AttachmentProblem, attachmentError } from "./problems.ts";

const MOST_FILES = 10;
const MOST_CHARACTERS = 200_000;

const FAILURES: Record<string, AttachmentProblem> = {
  "document-encrypted": "attachment-encrypted",
  "document-too-complex": "attachment-too-large",
};

/** One that cannot be read fails them all, since it may be a second invoice. */
export async function readAttachments(mail: Mail, source: Uint8Array | null | undefined): Promise<Lines[]> {
  const listed = mail.attachments.filter(isReadable);
  const tooLarge = listed.find(({ size }, position) => size > MAX_DOCUMENT_BYTES || position >= MOST_FILES);
  if (tooLarge) throw attachmentError("attachment-too-large", tooLarge.name);
  if (!source) throw attachmentError("attachment-not-kept", listed[0]?.name ?? "");
  const documents: Lines[] = [];
  for (const file of (await readContent(source, mail.attachments)).attachments.filter(isReadable)) {
    const lines = isPdf(file) ? await fromPdf(file) : await fromText(file, source);
    if (!lines || textOfLines(lines).length > MOST_CHARACTERS) throw attachmentError("attachment-too-large", file.name);
    documents.push(lines);
  }
  return documents;
}

async function fromPdf({ name, bytes }: AttachmentContent): Promise<Lines | null> {
  const lines = await pdfLines(name, bytes).catch((error) => {
    throw isSortroomError(error) ? attachmentError(FAILURES[error.problem.code] ?? "attachment-broken", name) : error;
  });
  if (lines && !/\p{L}/u.test(textOfLines(lines))) throw attachmentError("attachment-scanned", name);
  return lines;
}

async function fromText({ name, type, bytes }: AttachmentContent, source: Uint8Array): Promise<Lines | null> {
  const decoded = decodeText(bytes, undefined) ?? decodeText(bytes, await declaredEncoding(name, source));
  if (decoded === undefined) throw attachmentError("attachment-encoding", name);
  if (decoded.length > MOST_CHARACTERS) return null;
  const text = tidyText(`.${decoded}`).slice(1);
  if (type !== "text/csv" && !/\.[ct]sv$/i.test(name)) return linesOf(text);
  return Papa.parse<string[]>(text, { skipEmptyLines: "greedy" }).data.map(inColumns);
}

/** The mail parser does not pass on an attachment's `charset`. */
async function declaredEncoding(name: string, source: Uint8Array): Promise<string | undefined> {
  const { default: mailsplit } = await import("@zone-eu/mailsplit");
  const chunks = await new mailsplit.Splitter()
    .end(asBuffer(source))
    .toArray()
    .catch(() => []);
  return chunks.find((chunk) => chunk.type === "node" && chunk.filename === name)?.charset || undefined;
}
