import { eq } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { type Call, type Download, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { previewType } from "#engine/mail/previews.ts";
import { notFound } from "#platform/base/errors.ts";

export const getMessageSource = defineOperation({
  summary: "Downloads a mail exactly as it arrived, as an .eml file.",
  scope: "read",
  route: "GET /messages/:id/source",
  input: z.object({ id: z.string() }),
  async run({ id }, call): Promise<Download<"message/rfc822">> {
    return { download: { name: `${id}.eml`, type: "message/rfc822", content: (await storedMail(id, call)).source } };
  },
});

export const getMessageHtml = defineOperation({
  summary: "A mail's HTML, sanitised for a sandboxed frame.",
  scope: "read",
  input: z.object({ id: z.string(), remoteImages: z.boolean().default(false) }),
  async run({ id, remoteImages }, call) {
    const { safeHtml } = await import("#engine/mail/safe-html.ts");
    return safeHtml(await contentOf(id, call), { remoteImages });
  },
});

export const getAttachment = defineOperation({
  summary: "Downloads one of a mail's attachments, counted from 0.",
  scope: "read",
  route: "GET /messages/:id/attachments/:position",
  input: z.object({ id: z.string(), position: z.coerce.number().int().min(0) }),
  async run({ id, position }, call): Promise<Download> {
    const attachment = (await contentOf(id, call)).attachments[position];
    if (!attachment) throw notFound("attachment");
    const { name, type, bytes } = attachment;
    return { download: { name, type: previewType(bytes) ?? type, content: bytes } };
  },
});

export const listPreviews = defineOperation({
  summary: "For each of a mail's attachments, the type of picture or PDF that its content shows it to be, or null.",
  scope: "read",
  route: "GET /messages/:id/previews",
  input: z.object({ id: z.string() }),
  async run({ id }, call) {
    return { types: (await contentOf(id, call)).attachments.map(({ bytes }) => previewType(bytes)) };
  },
});

async function contentOf(id: string, call: Call) {
  const { readContent } = await import("#engine/mail/content.ts");
  const { source, mail } = await storedMail(id, call);
  return readContent(source, mail.attachments);
}

async function storedMail(id: string, { store, actor }: Call) {
  const [row] = await store.db
    .select({ mailboxId: messages.mailboxId, source: messages.source, mail: messages.mail })
    .from(messages)
    .where(eq(messages.id, id));
  const { source, mail } = requireVisible(actor, row, "mail");
  if (!source) throw notFound("mail");
  return { source, mail };
}
