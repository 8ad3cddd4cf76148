import { allServers } from "#features/agent/servers/servers.ts";
import { holdsOrders } from "#features/shops/order-tables.ts";
import { lookupTables } from "#features/tables/schema.ts";
import type { Shared } from "#platform/base/sharing.ts";
import { servesAny } from "#platform/base/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { httpSecrets } from "#platform/net/schema.ts";

/**
 * The tables, secrets and tool servers that a flow can count on: those that serve each of its mailboxes.
 * `seenFrom` is the mailboxes of the person who asks.
 */
export async function sharedResources(store: Store, mailboxIds: string[], seenFrom: string[] | null = null) {
  const usable = (thing: Shared) => servesAny(thing, seenFrom) && mailboxIds.every((id) => servesAny(thing, [id]));
  const allTables = await store.db.select().from(lookupTables).orderBy(lookupTables.key);
  const allSecrets = await store.db.select().from(httpSecrets);
  const [tables, secrets] = [allTables.filter(usable), allSecrets.filter(usable)];
  const orderSources = [...allTables.filter(holdsOrders), ...allSecrets.filter(({ shop }) => shop)];
  // No step names its shop, so each mailbox may have another.
  const hasOrders = (wanted: string[] | null) => orderSources.some((source) => servesAny(source, wanted));
  return {
    orders: hasOrders(seenFrom) && mailboxIds.every((id) => hasOrders([id])),
    tables: tables.map(({ name, columns, addressColumn }) => ({
      name,
      columns,
      addressColumn,
      public: addressColumn === null,
    })),
    secrets: secrets.map(({ name, host }) => ({ name, host })),
    toolServers: (await allServers(store)).filter(usable).map(({ name, tools }) => ({
      name,
      tools: tools.filter(({ policy }) => !policy.disabled).map((tool) => tool.name),
    })),
  };
}

export type SharedResources = Awaited<ReturnType<typeof sharedResources>>;
