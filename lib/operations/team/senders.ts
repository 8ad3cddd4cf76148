import { and, eq, exists, or } from "drizzle-orm";
import { z } from "zod";
import { notFound } from "../../base/errors.ts";
import { conversations, senderRules } from "../../db/schema/conversations.ts";
import { type Call, defineOperation, visibleTo } from "../operation.ts";

export const listSenderRules = defineOperation({
  summary: "The senders who are blocked or kept from models, by address.",
  scope: "read",
  route: "GET /senders",
  input: z.object({}),
  async run(_input, call) {
    const inForce = or(eq(senderRules.blocked, true), eq(senderRules.noModel, true));
    const items = await call.store.db
      .select()
      .from(senderRules)
      .where(and(inForce, knownTo(call)))
      .orderBy(senderRules.address);
    return { items, total: items.length, next: null };
  },
});

export const changeSenderRule = defineOperation({
  summary: "Lifts or restores the rule for a listed sender, even if none of their conversations is left.",
  scope: "approve",
  route: "PUT /senders/:address",
  input: z.object({
    address: z.string().trim().toLowerCase(),
    blocked: z.boolean().optional(),
    noModel: z.boolean().optional(),
  }),
  audit: (input) => input,
  async run(change, call) {
    const [rule] = await call.store.db
      .update(senderRules)
      .set(change)
      .where(and(eq(senderRules.address, change.address), knownTo(call)))
      .returning();
    if (!rule) throw notFound("sender");
    await call.store.publish("settings", "senders");
    return rule;
  },
});

/** Rules hold in every mailbox, but somebody with access to a few knows only of those who wrote there. */
function knownTo({ store, actor }: Call) {
  const visible = visibleTo(actor, conversations.mailboxId);
  const theirs = and(eq(conversations.address, senderRules.address), visible);
  return visible && exists(store.db.select({ id: conversations.id }).from(conversations).where(theirs));
}
