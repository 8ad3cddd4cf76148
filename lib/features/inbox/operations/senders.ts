import { and, eq, exists } from "drizzle-orm";
import { z } from "zod";
import { changeRule } from "#core/conversations/blocking.ts";
import { conversations, senderRules } from "#core/conversations/schema.ts";
import { hashOfAddress, isErased, ruleIn } from "#core/conversations/sender-rules.ts";
import { type Call, defineOperation, visibleTo, wholeList } from "#core/operations/operation.ts";
import { notFound } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { visibleConversation } from "./views.ts";

const rule = z.object({ blocked: z.boolean().optional(), noModel: z.boolean().optional() });

export const listSenderRules = defineOperation({
  summary:
    "The senders who are blocked or kept from models in a mailbox of yours, by address. An erased sender has a hash in its place.",
  scope: "read",
  route: "GET /senders",
  input: z.object({}),
  async run(_input, call) {
    const stored = await call.store.db.select().from(senderRules).where(knownTo(call)).orderBy(senderRules.address);
    const items = stored
      .map((row) => ({ address: row.address, erased: isErased(row.address), ...ruleIn(row, call.actor.mailboxIds) }))
      .filter(({ blocked, noModel }) => blocked || noModel);
    return wholeList(items);
  },
});

export const setSenderRule = defineOperation({
  title: "Rule for a sender changed",
  summary:
    "Sets how mail from a conversation's correspondent is handled, in every mailbox that you have access to. `blocked` ends their runs, and their mail is kept but starts no more; `noModel` mail never reaches a model or an assistant.",
  scope: "approve",
  route: "PUT /conversations/:id/sender",
  input: rule.extend({ id: z.string() }),
  audit: (input) => input,
  async run({ id, ...change }, call) {
    const { address, mailboxId } = await visibleConversation(id, call);
    // A rule for the empty address would catch every mail that names no sender.
    if (!address) throw notFound("sender");
    const changed = await changeRule(call.store, address, change, call.actor.mailboxIds);
    await call.store.publish("inbox", mailboxId);
    return { address, ...changed };
  },
});

export const changeSenderRule = defineOperation({
  title: "Rule for a sender changed",
  summary:
    "Lifts or restores the rule for a listed sender in your mailboxes, even if none of their conversations is left.",
  scope: "approve",
  route: "PUT /senders/:address",
  input: rule.extend({ address: z.string().trim().toLowerCase() }),
  audit: (input) => input,
  async run({ address, ...change }, call) {
    const [listed] = await call.store.db
      .select()
      .from(senderRules)
      .where(and(among(senderRules.address, [address, hashOfAddress(address)]), knownTo(call)));
    if (!listed) throw notFound("sender");
    return { address, ...(await changeRule(call.store, listed.address, change, call.actor.mailboxIds)) };
  },
});

/** Somebody with access to a few mailboxes knows only of those who wrote there. */
function knownTo({ store, actor }: Call) {
  const visible = visibleTo(actor, conversations.mailboxId);
  const theirs = and(eq(conversations.address, senderRules.address), visible);
  return visible && exists(store.db.select({ id: conversations.id }).from(conversations).where(theirs));
}
