import { and, type Column, eq, getTableColumns, gt, isNull, lte, or, type SQL } from "drizzle-orm";
import { conversationById } from "#core/conversations/rows.ts";
import { type Conversation, conversations, IN_QUEUE, PLACES, type Place } from "#core/conversations/schema.ts";
import { isKeptFromModels, mayReachModels } from "#core/conversations/sender-rules.ts";
import type { Actor } from "#core/operations/actor.ts";
import { type Call, requireVisible } from "#core/operations/operation.ts";
import { SortroomError } from "#platform/base/errors.ts";

/** The lists of the inbox. Every conversation is in exactly one. */
export const VIEWS = [...PLACES, "snoozed"] as const;
export type View = (typeof VIEWS)[number];

/** Only a decision can be put off. A failed send comes into view whatever was snoozed. */
export const SNOOZABLE: Place[] = ["approval", "person"];

export const isAwake = () => or(isNull(conversations.snoozedUntil), lte(conversations.snoozedUntil, Date.now()));

export function inView(view: View): SQL | undefined {
  const { place, snoozedUntil } = conversations;
  if (view === "snoozed") return and(or(...SNOOZABLE.map((one) => eq(place, one))), gt(snoozedUntil, Date.now()));
  const snoozable = SNOOZABLE.includes(view);
  return and(
    eq(place, view),
    snoozable ? isAwake() : undefined,
    snoozable || view === "problem" ? IN_QUEUE : undefined,
  );
}

export function viewOf({ place, snoozedUntil }: Pick<Conversation, "place" | "snoozedUntil">): View {
  return SNOOZABLE.includes(place) && (snoozedUntil ?? 0) > Date.now() ? "snoozed" : place;
}

/** An assistant is a model too, so it never sees the senders who are kept from models. */
export function shownTo(actor: Actor, address: Column): SQL | undefined {
  const { id, mailboxId, conversationId = id } = getTableColumns(address.table);
  if (!mailboxId || !conversationId) throw new Error("This table names no mailbox or no conversation.");
  return actor.kind === "assistant" ? mayReachModels({ address, mailboxId, conversationId }) : undefined;
}

/** The conversation, if the caller may see it. */
export async function visibleConversation(id: string, { store, actor }: Call): Promise<Conversation> {
  const conversation = requireVisible(actor, await conversationById(store, id), "conversation");
  if (actor.kind !== "assistant" || !(await isKeptFromModels(store, conversation))) return conversation;
  throw new SortroomError("forbidden", {
    code: "sender-no-model",
    message: "This sender's mail is never shown to a model.",
    remedy: "Ask the person to read it in Sortroom.",
  });
}

/** What only keeps the queue in order stays out of answers. */
export type ShownConversation = Omit<Conversation, "urgency" | "priorityChosen">;

export function withoutOrder({ urgency: _, priorityChosen: _chosen, ...shown }: Conversation): ShownConversation {
  return shown;
}

export async function shownConversation(id: string, call: Call): Promise<ShownConversation> {
  return withoutOrder(await visibleConversation(id, call));
}
