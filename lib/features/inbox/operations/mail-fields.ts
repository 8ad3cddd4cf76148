import { z } from "zod";
import type { Call } from "#core/operations/operation.ts";
import { signatureOf } from "#core/outbox/draft-by-hand.ts";
import type { Edit } from "#core/outbox/revise.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { invalidAddress, isAddress } from "#engine/mail/address.ts";
import { isLink, plainTextOf } from "#engine/mail/formatted.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { requireAttachable } from "./attachments.ts";

const LONGEST_TEXT = 200_000;

export const address = z.string().trim().toLowerCase().max(1000);
const span = z.strictObject({
  text: z.string().regex(/^[^\r\n]+$/, "Write one line of text"),
  bold: z.literal(true).optional(),
  link: z.string().max(2000).refine(isLink, "Begin a link with https://, http://, mailto: or tel:").optional(),
});
const line = z.strictObject({ list: z.enum(["bullets", "numbers"]).optional(), spans: z.array(span) });

/** What a person or a token may set in a reply, a forward or a new mail. No assistant's operation takes these. */
export const mailFields = {
  to: address.optional(),
  cc: z.array(address).max(50).optional(),
  bcc: z.array(address).max(50).optional().describe("They get it, and no header names them"),
  subject: z.string().max(500).optional(),
  text: z.string().max(LONGEST_TEXT).optional().describe("Plain text. Changing it alone removes any formatting"),
  formatted: z
    .array(line)
    .refine((lines) => plainTextOf(lines).length <= LONGEST_TEXT, "Shorten the text")
    .nullable()
    .optional()
    .describe("The text line by line, with links, lists and bold. It replaces `text`, and is sent as HTML too"),
  attachments: z.array(z.string()).max(100).optional(),
  signature: z.enum(["own", "mailbox"]).optional().describe("Whose goes under it. What a person begins has their own"),
  origins: z
    .array(z.enum(["lookup", "model"]))
    .max(2)
    .optional()
    .describe("It now holds looked-up values, or a model's words"),
  unfinished: z
    .boolean()
    .optional()
    .describe("A signed-in person is still writing: it keeps its place, and only they can send it"),
};

type Given = z.output<z.ZodObject<typeof mailFields>>;

export const isWritten = ({ text, formatted }: Given) => text !== undefined || Boolean(formatted);
export const NO_TEXT = { path: ["text"], message: "Write some text" };

/** Checks the recipients and the files, which `draft` may hold already. */
export async function checkedEdit({ signature, ...edit }: Given, call: Call, draft?: Draft): Promise<Edit> {
  for (const field of ["to", "cc", "bcc"] as const) {
    const held = [draft?.[field]].flat();
    const mistyped = [edit[field] ?? []].flat().find((one) => !held.includes(one) && !isAddress(one));
    if (mistyped !== undefined) throw new SortroomError("invalid", { ...invalidAddress(mistyped).problem, field });
  }
  if (edit.attachments) await requireAttachable(call, edit.attachments, draft?.attachments);
  if (!signature) return edit;
  return { ...edit, signature: signature === "own" ? await signatureOf(call.store, call.actor.userId) : null };
}
