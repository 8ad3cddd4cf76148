import { SortroomError } from "#platform/base/errors.ts";
import { fillIn } from "#platform/base/text.ts";

const YOURSELF = "Open it, and settle this mail yourself.";

const PROBLEMS = {
  "attachment-scanned": ["{name} has no text, so it is probably a scan.", YOURSELF],
  "attachment-encrypted": [
    "{name} is protected by a password.",
    "Open it with the password, and settle this mail yourself.",
  ],
  "attachment-broken": ["{name} is damaged, or not what its name says.", "Ask the sender to send it again."],
  "attachment-encoding": ["{name} is not UTF-8, and the mail names no other encoding that fits it.", YOURSELF],
  "attachment-too-large": [
    "{name} is too much to read. The limits are 10 files of 10 MB, 50 pages, 200,000 characters and 30 seconds each.",
    YOURSELF,
  ],
  "attachment-not-kept": ["{name} is no longer stored here.", "Open it in your mail program."],
} satisfies Record<string, [message: string, remedy: string]>;

export type AttachmentProblem = keyof typeof PROBLEMS;

export function attachmentError(code: AttachmentProblem, name: string): SortroomError {
  const [template, remedy] = PROBLEMS[code];
  return new SortroomError("invalid", { code, message: fillIn(template, { name }), remedy, values: { name } });
}
