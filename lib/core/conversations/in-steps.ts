import { and, eq, type SQL, sql } from "drizzle-orm";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations, messages } from "./schema.ts";

const MOST_CONVERSATIONS = 100;
/** No index leads from a mailbox to its conversations, so they are looked for seldom. */
const LISTED_AT_ONCE = 50_000;
/** SQLite overwrites all that it deletes, on the main thread and through its log, which takes time and room. */
const MOST_BYTES = 2 * 2 ** 20;

/** Has `remove` delete those of a mailbox's conversations, a few whole ones in each transaction. */
export async function inSteps(
  store: Store,
  mailboxId: string,
  which: SQL | undefined,
  remove: (ids: string[]) => Promise<void>,
): Promise<void> {
  const wanted = and(which, eq(conversations.mailboxId, mailboxId));
  const select = () => store.db.select({ id: conversations.id }).from(conversations);
  for (let listed: string[] = []; ; ) {
    if (listed.length === 0) listed = (await select().where(wanted).limit(LISTED_AT_ONCE)).map(({ id }) => id).sort();
    if (listed.length === 0) return;
    await store.transaction(async () => {
      const next = await lightEnough(store, listed.slice(0, MOST_CONVERSATIONS));
      listed.splice(0, next.length);
      // They may have changed since. As a value, the condition cannot lead the planner away from their ids.
      const still = await select().where(and(among(conversations.id, next), sql`coalesce(${wanted}, false)`));
      await remove(still.map(({ id }) => id));
      await store.publish("inbox", mailboxId);
    }, mailboxId);
  }
}

/** The first of these, and as many more as fit. */
async function lightEnough(store: Store, candidates: string[]): Promise<string[]> {
  const bytes = sql`sum(octet_length(${messages.mail}) + coalesce(octet_length(${messages.source}), 0))`;
  const weighed = await store.db
    .select({ id: messages.conversationId, bytes: bytes.mapWith(Number) })
    .from(messages)
    .where(among(messages.conversationId, candidates))
    .groupBy(messages.conversationId);
  const sizes = new Map(weighed.map(({ id, bytes }) => [id, bytes]));
  const ids: string[] = [];
  let total = 0;
  for (const id of candidates) {
    total += sizes.get(id) ?? 0;
    if (ids.length > 0 && total > MOST_BYTES) break;
    ids.push(id);
  }
  return ids;
}
