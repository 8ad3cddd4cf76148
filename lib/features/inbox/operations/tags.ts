import { and, count, inArray, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "#core/conversations/schema.ts";
import { defineOperation, visibleTo, wholeList } from "#core/operations/operation.ts";
import { isSameTag } from "#engine/steps/triage.ts";
import type { Store } from "#platform/db/store.ts";

/** Worded as its partial index is. */
const TAGGED = sql`tags <> '[]'`;

export const listTags = defineOperation({
  summary: "The tags in use, the commonest first.",
  scope: "read",
  route: "GET /tags",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const sets = await tagSets(store, visibleTo(actor, conversations.mailboxId));
    const uses = sets.flatMap(({ tags, total }) => tags.map((name) => ({ name, total })));
    const items = [...Map.groupBy(uses, ({ name }) => name.toLowerCase())].map(([lower, same]) => ({
      name: same[0]?.name ?? lower,
      conversations: same.reduce((sum, { total }) => sum + total, 0),
    }));
    return wholeList(items.sort((a, b) => b.conversations - a.conversations || a.name.localeCompare(b.name)));
  },
});

/** Tags come in few combinations, so the index is searched for each one that holds this tag. */
export async function hasTag(store: Store, tag: string): Promise<SQL> {
  const sets = (await tagSets(store)).filter(({ tags }) => tags.some((one) => isSameTag(one, tag)));
  // Each as a value of its own, so that PostgreSQL can tell a rare tag from a common one.
  const theirs = inArray(
    conversations.tags,
    sets.map(({ tags }) => tags),
  );
  return sql`${conversations.id} in (select id from conversations where ${and(TAGGED, theirs)})`;
}

function tagSets(store: Store, only?: SQL) {
  return store.db
    .select({ tags: conversations.tags, total: count() })
    .from(conversations)
    .where(and(TAGGED, only))
    .groupBy(conversations.tags);
}
