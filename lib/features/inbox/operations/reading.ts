import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { withContent, withSource } from "#core/conversations/sources.ts";
import { byId, type Call, type Download, defineOperation, requireVisible } from "#core/operations/operation.ts";
import type { MailContent } from "#engine/mail/parts.ts";
import { previewType } from "#engine/mail/previews.ts";
import { notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";

/** This much HTML takes about a tenth of a second to parse and sanitise. */
const HEAVY_BYTES = 400_000;

export const getMessageSource = defineOperation({
  summary: "Downloads a mail exactly as it arrived, as an .eml file.",
  scope: "read",
  route: "GET /messages/:id/source",
  input: byId,
  async run({ id }, call): Promise<Download<"message/rfc822">> {
    await requireMail(id, call);
    const content = await withSource(call.store, eq(messages.id, id), (source) => source);
    if (!content) throw notFound("mail");
    return { download: { name: `${id}.eml`, type: "message/rfc822", content } };
  },
});

export const getMessageHtml = defineOperation({
  summary: "A mail's HTML, sanitised for a sandboxed frame.",
  scope: "read",
  input: z.object({ id: z.string(), remoteImages: z.boolean().default(false) }),
  isHeavy: isLargeMail,
  async run({ id, remoteImages }, call) {
    const { safeHtml } = await import("#engine/mail/safe-html.ts");
    return fromContent(id, call, (content) => safeHtml(content, { remoteImages }));
  },
});

export const getAttachment = defineOperation({
  summary: "Downloads one of a mail's attachments, counted from 0.",
  scope: "read",
  route: "GET /messages/:id/attachments/:position",
  input: z.object({ id: z.string(), position: z.coerce.number().int().min(0) }),
  isHeavy: isLargeMail,
  async run({ id, position }, call): Promise<Download> {
    const { attachment } = await fromContent(id, call, ({ attachments }) => ({ attachment: attachments[position] }));
    if (!attachment) throw notFound("attachment");
    const { name, type, bytes } = attachment;
    return { download: { name, type: previewType(bytes) ?? type, content: bytes } };
  },
});

export const listPreviews = defineOperation({
  summary: "For each of a mail's attachments, the type of picture or PDF that its content shows it to be, or null.",
  scope: "read",
  route: "GET /messages/:id/previews",
  input: byId,
  isHeavy: isLargeMail,
  async run({ id }, call) {
    return fromContent(id, call, ({ attachments }) => ({ types: attachments.map(({ bytes }) => previewType(bytes)) }));
  },
});

async function isLargeMail({ id }: { id: string }, store: Store): Promise<boolean> {
  const isLarge = sql`octet_length(${messages.source}) > ${HEAVY_BYTES}`;
  return (await store.db.$count(messages, and(eq(messages.id, id), isLarge))) > 0;
}

async function fromContent<Result extends object>(id: string, call: Call, pick: (content: MailContent) => Result) {
  await requireMail(id, call);
  const picked = await withContent(call.store, id, pick);
  if (!picked) throw notFound("mail");
  return picked;
}

async function requireMail(id: string, { store, actor }: Call): Promise<void> {
  const [row] = await store.db.select({ mailboxId: messages.mailboxId }).from(messages).where(eq(messages.id, id));
  requireVisible(actor, row, "mail");
}
