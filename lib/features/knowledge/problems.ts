import { type ErrorKind, SortroomError } from "#platform/base/errors.ts";
import { fillIn } from "#platform/base/text.ts";

const PROBLEMS = {
  "document-too-large": ["limit", "{name} is over the limit of {limit}.", "Split it into smaller files."],
  "document-unsupported": [
    "invalid",
    "{name} is not Markdown, text, HTML, Word (.docx) or PDF.",
    "Save it in one of those formats.",
  ],
  "document-empty": ["invalid", "{name} holds no text.", "Check that it is the right file."],
  "document-encoding": [
    "invalid",
    "{name} is not text in the encoding {encoding}.",
    "Choose the encoding that it was saved in, or save it as UTF-8.",
  ],
  "document-scanned": [
    "invalid",
    "{name} has pages but no text, so it is probably a scan.",
    "Run it through text recognition (OCR), or type what matters as a note.",
  ],
  "document-encrypted": ["invalid", "{name} is protected by a password.", "Save a copy without the password."],
  "document-broken": [
    "invalid",
    "{name} is damaged, locked, or not what its name says.",
    "Download or export it again, with no password.",
  ],
  "document-too-complex": [
    "limit",
    "{name} took too much time or memory to read.",
    "Print it to a new PDF, or split it into smaller files.",
  ],
  "knowledge-changed": [
    "conflict",
    "Somebody changed “{name}” in the meantime.",
    "Open it again, and make your change to the current text.",
  ],
} satisfies Record<string, [ErrorKind, message: string, remedy: string]>;

export function knowledgeError(code: keyof typeof PROBLEMS, values: Record<string, string>): SortroomError {
  const [kind, template, remedy] = PROBLEMS[code];
  return new SortroomError(kind, { code, message: fillIn(template, values), remedy, values });
}
