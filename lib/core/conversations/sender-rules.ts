import { hash } from "node:crypto";
import { type Column, eq, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { isOnInAny, switched } from "#core/mailboxes/mailbox-switch.ts";
import { comparableAddress } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversationsById } from "./rows.ts";
import { type Conversation, senderRules } from "./schema.ts";

type Stored = typeof senderRules.$inferSelect;

export interface SenderRule {
  blocked: boolean;
  noModel: boolean;
}

const ERASED = "erased:";

/** What stands for an address once it has been erased. */
export function hashOfAddress(address: string): string {
  return ERASED + hash("sha256", comparableAddress(address));
}

export function isErased(address: string): boolean {
  return address.startsWith(ERASED);
}

const storedAmong = prepared((db) =>
  db
    .select()
    .from(senderRules)
    .where(among(senderRules.address, sql.placeholder("addresses"))),
);

async function storedFor(store: Store, address: string): Promise<Stored | undefined> {
  return (await storedAmong(store, { addresses: JSON.stringify([address, hashOfAddress(address)]) }))[0];
}

/** What holds in any of these mailboxes; with null, in any at all. */
export function ruleIn(stored: Stored | undefined, mailboxIds: string[] | null): SenderRule {
  const holds = (rule: keyof SenderRule) => stored !== undefined && isOnInAny(switchOf(stored, rule), mailboxIds);
  return { blocked: holds("blocked"), noModel: holds("noModel") };
}

export async function senderRuleFor(store: Store, mailboxId: string, address: string): Promise<SenderRule> {
  return ruleIn(await storedFor(store, address), [mailboxId]);
}

export async function blockedAmong(store: Store, mailboxId: string, addresses: string[]): Promise<Set<string>> {
  const stored = await storedAmong(store, { addresses: JSON.stringify(addresses) });
  return new Set(stored.flatMap((rule) => (ruleIn(rule, [mailboxId]).blocked ? rule.address : [])));
}

/** Which of the senders of arriving mail are blocked. One who was erased is stored again, so their rule gets its address back. */
export async function blockedArrivals(store: Store, mailboxId: string, addresses: string[]): Promise<Set<string>> {
  const byKey = new Map(
    addresses.flatMap((address) => [[address, address] as const, [hashOfAddress(address), address]]),
  );
  const blocked = new Set<string>();
  for (const stored of await storedAmong(store, { addresses: JSON.stringify([...byKey.keys()]) })) {
    const address = byKey.get(stored.address) ?? stored.address;
    if (address !== stored.address) await rekey(store, stored.address, address);
    if (ruleIn(stored, [mailboxId]).blocked) blocked.add(address);
  }
  return blocked;
}

/** Changes the rule in these mailboxes only; with null, in all of them. */
export function storeSenderRule(
  store: Store,
  address: string,
  change: Partial<SenderRule>,
  mailboxIds: string[] | null,
): Promise<Stored> {
  return store.transaction(async () => {
    const before = (await storedFor(store, address)) ?? { address, ...NO_RULE };
    const after = { ...before };
    for (const rule of ["blocked", "noModel"] as const) {
      if (change[rule] === undefined) continue;
      const { on, except } = switched(switchOf(before, rule), change[rule], mailboxIds);
      Object.assign(after, { [rule]: on, [`${rule}Except`]: except });
    }
    await store.db.insert(senderRules).values(after).onConflictDoUpdate({ target: senderRules.address, set: after });
    await store.publish("settings", "senders");
    return after;
  }, "sender-rules");
}

/** Keeps an erased sender's rule in force without their address. Says whether there was one to keep. */
export async function forgetRuleAddress(store: Store, address: string): Promise<boolean> {
  const stored = await storedFor(store, address);
  if (!stored) return false;
  const { blocked, noModel } = ruleIn(stored, null);
  if (blocked || noModel) await rekey(store, stored.address, hashOfAddress(address));
  else await store.db.delete(senderRules).where(eq(senderRules.address, stored.address));
  return blocked || noModel;
}

/** What is written to a carrier about a customer holds that customer's affairs, so their rule counts there too. */
export async function isKeptFromModels(store: Store, conversation: Conversation): Promise<boolean> {
  const origins = await conversationsById(store, conversation.linkedTo ? [conversation.linkedTo] : []);
  for (const { mailboxId, address } of [conversation, ...origins.values()])
    if ((await senderRuleFor(store, mailboxId, address)).noModel) return true;
  return false;
}

/** The opposite, as a condition for conversations, or for their mails or drafts. */
export function mayReachModels(row: Record<"address" | "mailboxId" | "conversationId", Column>): SQL {
  const isKept = (address: SQLWrapper, mailboxId: SQLWrapper) =>
    sql`exists (select 1 from ${senderRules} where ${senderRules.address} = ${address}
      and ${senderRules.noModel} <> (${senderRules.noModelExcept} like '%"' || ${mailboxId} || '"%'))`;
  return sql`(not ${isKept(row.address, row.mailboxId)} and ${row.conversationId} not in (
    select about.id from conversations about join conversations origin on origin.id = about.linked_to
    where about.linked_to is not null and ${isKept(sql`origin.address`, sql`origin.mailbox_id`)}))`;
}

const NO_RULE = { blocked: false, blockedExcept: [], noModel: false, noModelExcept: [] };

function switchOf(stored: Stored, rule: keyof SenderRule) {
  return { on: stored[rule], except: stored[`${rule}Except`] };
}

async function rekey(store: Store, from: string, to: string) {
  await store.db.update(senderRules).set({ address: to }).where(eq(senderRules.address, from));
}

export const KEPT_FROM_MODELS: Problem = {
  code: "sender-no-model",
  message: "This sender's mail is never shown to a model.",
  remedy: "Write the reply yourself.",
};
