import { and, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversations } from "#core/conversations/schema.ts";
import { byId, type Call, defineOperation, visibleMailbox, visibleTo } from "#core/operations/operation.ts";
import { visibleConversation } from "./views.ts";

/** Worded as its partial index is, so that the mail already seen costs nothing. */
export const UNSEEN = sql`unseen`;

export const markSeen = defineOperation({
  summary: "Takes an automated mail out of the count of those that nobody has seen.",
  scope: "approve",
  route: "POST /conversations/:id/seen",
  input: byId,
  async run({ id }, call) {
    await visibleConversation(id, call);
    return mark(call, eq(conversations.id, id));
  },
});

export const markAllSeen = defineOperation({
  title: "Automated mail marked as seen",
  summary: "Marks all automated mail as seen, in one mailbox or in all that you have access to.",
  scope: "approve",
  route: "POST /automated/seen",
  input: z.object({ mailboxId: z.string().optional() }),
  audit: (input) => input,
  async run({ mailboxId }, call) {
    if (mailboxId === undefined) return mark(call, visibleTo(call.actor, conversations.mailboxId));
    return mark(call, eq(conversations.mailboxId, (await visibleMailbox(call, mailboxId)).id));
  },
});

async function mark({ store }: Call, which: SQL | undefined) {
  const marked = await store.db
    .select({ conversationId: conversations.id, mailboxId: conversations.mailboxId })
    .from(conversations)
    .where(and(UNSEEN, which));
  await applyEvent(store, marked, { type: "seen" });
  return { marked: marked.length };
}
