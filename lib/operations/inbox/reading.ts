import { eq } from "drizzle-orm";
import { z } from "zod";
import { notFound } from "../../base/errors.ts";
import { conversationById, mailboxById, runsById } from "../../db/rows.ts";
import { messages } from "../../db/schema/conversations.ts";
import { drafts } from "../../db/schema/drafts.ts";
import { senderAddress } from "../../outbox/letter.ts";
import { type Call, type Download, defineOperation, requireVisible } from "../operation.ts";

export const getConversation = defineOperation({
  summary: "A conversation with its mail, its drafts, and the path that its latest run took.",
  scope: "read",
  route: "GET /conversations/:id",
  agents: true,
  input: z.object({ id: z.string() }),
  async run({ id }, { store, actor }) {
    const conversation = requireVisible(actor, await conversationById(store, id), "conversation");
    const mailbox = await mailboxById(store, conversation.mailboxId);
    const thread = await store.db
      .select({ id: messages.id, direction: messages.direction, receivedAt: messages.receivedAt, mail: messages.mail })
      .from(messages)
      .where(eq(messages.conversationId, id))
      .orderBy(messages.receivedAt, messages.id);
    const latest =
      thread.find((message) => message.id === conversation.unanswered.at(-1)) ??
      thread.findLast(({ direction }) => direction === "in");
    const [run] = (await runsById(store, conversation.runId ? [conversation.runId] : [])).values();
    return {
      ...conversation,
      sample: mailbox.source === "sample",
      replyFrom: latest ? senderAddress(mailbox, latest.mail) : mailbox.address,
      signature: mailbox.settings.signature,
      /** Pass it back with a decision, which is refused if more mail has come since. */
      latestMessageId: latest?.id,
      messages: thread.map(
        ({ mail: { from, to, cc, subject, text, newText, hasHtml, attachments, automated, dmarc }, ...message }) => ({
          ...message,
          from,
          to,
          cc,
          subject,
          text,
          newText,
          hasHtml,
          attachments,
          automated,
          dmarc,
        }),
      ),
      drafts: await store.db.select().from(drafts).where(eq(drafts.conversationId, id)).orderBy(drafts.id),
      run: run ? { ...run, state: undefined, path: undefined, trace: run.state.trace } : null,
    };
  },
});

export const getMessageHtml = defineOperation({
  summary: "A mail's HTML, sanitised for a sandboxed frame.",
  scope: "read",
  input: z.object({ id: z.string(), remoteImages: z.boolean().default(false) }),
  async run({ id, remoteImages }, call) {
    const { safeHtml } = await import("../../mail/safe-html.ts");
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
    return { download: { name: attachment.name, type: attachment.type, content: attachment.bytes } };
  },
});

async function contentOf(id: string, { store, actor }: Call) {
  const [row] = await store.db
    .select({ mailboxId: messages.mailboxId, source: messages.source })
    .from(messages)
    .where(eq(messages.id, id));
  const { source } = requireVisible(actor, row, "mail");
  if (!source) throw notFound("mail");
  const { readContent } = await import("../../mail/content.ts");
  return readContent(source);
}
