import { and, desc, eq, gt, or } from "drizzle-orm";
import { z } from "zod";
import { mailToForward, startForward } from "#core/conversations/forward-by-hand.ts";
import { startNewMail } from "#core/conversations/new-mail.ts";
import { defineOperation, visibleMailbox, visibleTo, wholeList } from "#core/operations/operation.ts";
import { drafts } from "#core/outbox/schema.ts";
import { DAY } from "#platform/base/time.ts";
import { describeFiles, requireFitting } from "./attachments.ts";
import { address, checkedEdit, isWritten, mailFields, NO_TEXT } from "./mail-fields.ts";
import { shownConversation, visibleConversation } from "./views.ts";

export const startConversation = defineOperation({
  title: "New mail begun",
  summary: "Starts a conversation with a draft. It is not sent, and waits for approval.",
  scope: "draft",
  route: "POST /conversations",
  largeBody: true,
  input: z
    .object({
      ...mailFields,
      mailboxId: z.string(),
      to: address,
      subject: z.string().trim().min(1).max(500),
      about: z.string().optional().describe("A conversation in whose thread people will see this one"),
    })
    .refine(isWritten, NO_TEXT),
  audit: ({ mailboxId }) => ({ mailboxId }),
  async run({ mailboxId, about, ...given }, call) {
    await visibleMailbox(call, mailboxId);
    const linkedTo = about === undefined ? undefined : (await visibleConversation(about, call)).id;
    const edit = { ...(await checkedEdit(given, call)), to: given.to, subject: given.subject };
    const draft = await startNewMail(call.store, { mailboxId, linkedTo }, edit, call.author);
    return { ...(await shownConversation(draft.conversationId, call)), draft };
  },
});

export const forwardMail = defineOperation({
  title: "Forward begun",
  summary:
    "Saves a draft that forwards a mail with its attachments. It waits for approval, and does not count as an answer.",
  scope: "draft",
  route: "POST /conversations/:id/forward",
  largeBody: true,
  input: z.object({
    ...mailFields,
    id: z.string(),
    to: address,
    messageId: z.string().optional().describe("One of the conversation's mails; by default the latest received"),
    leaveOut: z.array(z.int().min(0)).max(1000).default([]).describe("Which of its attachments, counted from 0"),
  }),
  audit: ({ id }) => ({ id }),
  async run({ id, messageId, leaveOut, ...given }, call) {
    const { store, author } = call;
    const conversation = await visibleConversation(id, call);
    const edit = { ...(await checkedEdit(given, call)), to: given.to };
    const mail = await mailToForward(store, conversation, messageId);
    const attached = mail.attached.filter((_, position) => !leaveOut.includes(position));
    requireFitting([...attached, ...(await describeFiles(store, edit.attachments ?? []))]);
    return startForward(store, conversation, { ...mail, attached }, edit, author);
  },
});

export const listRecipients = defineOperation({
  summary: "The addresses to which mail was lately forwarded or begun, latest first.",
  scope: "draft",
  input: z.object({}),
  async run(_, { store, actor }) {
    const sent = await store.db
      .select({ to: drafts.to })
      .from(drafts)
      .where(
        and(
          gt(drafts.sentAt, Date.now() - 90 * DAY),
          or(eq(drafts.kind, "forward"), eq(drafts.answers, "")),
          visibleTo(actor, drafts.mailboxId),
        ),
      )
      .orderBy(desc(drafts.sentAt))
      .limit(500);
    return wholeList([...new Set(sent.map(({ to }) => to))]);
  },
});
