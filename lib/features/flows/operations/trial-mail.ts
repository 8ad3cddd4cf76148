import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { mailboxById } from "#core/conversations/rows.ts";
import { messages, senderRules } from "#core/conversations/schema.ts";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { type Call, requireVisible } from "#core/operations/operation.ts";
import { mailboxFacts, storedFacts } from "#core/runs/run-input.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { attachmentPort } from "#features/attachments/port.ts";
import { storedAttachments } from "#features/attachments/stored.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { missing, notFound } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { readPasted } from "../pasted-mail.ts";
import { mailboxesFor } from "./access.ts";

const pasted = z.object({
  from: z.string().max(500).default(""),
  subject: z.string().max(1000).default(""),
  /** The body, or a whole message with its headers. */
  text: z.string().max(2_000_000),
});

/** A stored mail or a pasted one. With neither, the newest. */
export const trialSubject = {
  messageId: z.string().optional(),
  mail: pasted.optional(),
  mailboxId: z.string().optional(),
};

export async function trialMail(input: z.output<z.ZodObject<typeof trialSubject>> & { id: string }, call: Call) {
  const { store, actor } = call;
  const candidates = await mailboxesFor(call, input.id, input.mailboxId);
  async function inputFor(mailbox: Mailbox, mail: Mail, now: number) {
    return { mail, unanswered: [mail], mailbox: mailboxFacts(mailbox), now, facts: await storedFacts(store, mailbox) };
  }
  if (input.mail) {
    const mailbox = candidates[0] ?? newMailbox("support@example.com");
    const { mail, source } = await readPasted(input.mail, mailbox);
    if (actor.kind === "assistant") await refuseHiddenSender(call, mail.replyTo?.address ?? "");
    const attachments = attachmentPort(async () => source);
    return {
      mailbox,
      conversationId: null,
      messageId: null,
      attachments,
      runInput: await inputFor(mailbox, mail, Date.now()),
    };
  }
  const { id, mailboxId, conversationId, receivedAt, mail } = messages;
  const chosen = input.messageId ? eq(id, input.messageId) : among(mailboxId, candidates);
  const [row] = await store.db
    .select({ id, mailboxId, conversationId, receivedAt, mail })
    .from(messages)
    .where(and(sql`direction = 'in'`, chosen, shownTo(actor, messages.address)))
    .orderBy(desc(receivedAt))
    .limit(1);
  if (!row && !input.messageId) {
    throw missing("no-trial-mail", "There is no mail to try it on yet.", "Paste one, or import the mailbox's history.");
  }
  const message = requireVisible(actor, row, "mail");
  const mailbox = await mailboxById(store, message.mailboxId);
  const runInput = await inputFor(mailbox, message.mail, message.receivedAt);
  const attachments = storedAttachments(store, mailbox.id);
  return { mailbox, conversationId: message.conversationId, messageId: message.id, attachments, runInput };
}

/** A pasted mail in their name would bring up their rows. */
async function refuseHiddenSender({ store }: Call, address: string): Promise<void> {
  const [rule] = await store.db.select().from(senderRules).where(eq(senderRules.address, address));
  if (rule?.noModel) throw notFound("sender");
}
