import { sql } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { ANY_KEY, addressKeysIn } from "#engine/mail/address-keys.ts";
import { LARGE_MAIL_BYTES } from "#engine/mail/limits.ts";
import type { Mentions } from "#engine/mail/mentions.ts";
import { aloneInMemory } from "#platform/base/garbage.ts";
import { parsed, rowsAmong } from "#platform/db/any-table.ts";
import { changedGroups, collectChanges, GROUPED_BY, settleGroups } from "#platform/db/changes.ts";
import { packMail } from "#platform/db/packing.ts";
import { among } from "#platform/db/query.ts";
import { addToIndex, entriesWithAny, MOST_WORDS, removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";

const GROUPS_AT_ONCE = 50;

/** At least the groups of rows that hold the address: those that the index names, and all that it has not read yet. */
export async function groupsMentioning(store: Store, person: Mentions): Promise<string[]> {
  await collectChanges(store, Number.POSITIVE_INFINITY);
  // In this order, so that a group that is indexed meanwhile is in one of the two.
  const unread = await changedGroups(store);
  const indexed = await entriesWithAny(store, "mentions", [...addressKeysIn(person.spellings), ANY_KEY]);
  return [...new Set([...unread, ...indexed])];
}

/**
 * Packs the mail that has changed, and indexes the addresses in all that has, for about this many milliseconds. Returns
 * whether it has caught up.
 */
export async function putAway(store: Store, patience: number): Promise<boolean> {
  const deadline = performance.now() + patience;
  if (!(await collectChanges(store, patience))) return false;
  while (await putSomeAway(store)) if (performance.now() > deadline) return false;
  return true;
}

async function putSomeAway(store: Store): Promise<boolean> {
  const groups = await changedGroups(store, GROUPS_AT_ONCE);
  if (groups.length === 0) return false;
  const putThemAway = () =>
    store.transaction(async () => {
      await settleGroups(store, groups);
      const entries = await entriesOf(store, groups);
      // Packing is a change too, but to no address.
      if (await packMail(store, groups)) await settleGroups(store, groups);
      await removeFromIndex(store, "mentions", groups);
      await addToIndex(store, "mentions", entries);
    }, "mention-index");
  const [largest] = await store.db
    .select({ size: sql`coalesce(max(octet_length(${messages.source})), 0)`.mapWith(Number) })
    .from(messages)
    .where(among(messages.conversationId, groups));
  await (largest && largest.size > LARGE_MAIL_BYTES ? aloneInMemory(largest.size, putThemAway) : putThemAway());
  return groups.length === GROUPS_AT_ONCE;
}

async function entriesOf(store: Store, groups: string[]) {
  const found = new Map<string, Set<string>>();
  for (const [table, column] of Object.entries(GROUPED_BY))
    for await (const row of rowsAmong(store, table, column, groups))
      for (const key of addressKeysIn(Object.values(row).map(parsed))) {
        const id = String(row[column]);
        found.set(id, (found.get(id) ?? new Set()).add(key));
      }
  return [...found].map(([id, keys]) => ({ id, words: keys.size > MOST_WORDS ? [ANY_KEY] : [...keys] }));
}
