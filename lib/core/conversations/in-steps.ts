import { and, eq, type SQL, sql } from "drizzle-orm";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations, messages } from "./schema.ts";

const MOST_CONVERSATIONS = 100;
/** SQLite overwrites all that it deletes, on the main thread and through its log, which takes time and room. */
const MOST_BYTES = 2 * 2 ** 20;

/** Has `remove` delete those of a mailbox's conversations, a few whole ones in each transaction. */
export async function inSteps(
  store: Store,
  mailboxId: string,
  which: SQL | undefined,
  remove: (ids: string[]) => Promise<void>,
): Promise<void> {
  for (let more = true; more; ) {
    more = await store.transaction(async () => {
      const next = await store.db
        .select({ id: conversations.id })
        .from(conversations)
        .where(and(which, eq(conversations.mailboxId, mailboxId)))
        .limit(MOST_CONVERSATIONS);
      if (next.length === 0) return false;
      await remove(await lightEnough(store, next));
      await store.publish("inbox", mailboxId);
      return true;
    }, mailboxId);
  }
}

/** The first of these, and as many more as fit. */
async function lightEnough(store: Store, candidates: { id: string }[]): Promise<string[]> {
  const bytes = sql`sum(octet_length(${messages.mail}) + coalesce(octet_length(${messages.source}), 0))`;
  const weighed = await store.db
    .select({ id: messages.conversationId, bytes: bytes.mapWith(Number) })
    .from(messages)
    .where(among(messages.conversationId, candidates))
    .groupBy(messages.conversationId);
  const sizes = new Map(weighed.map(({ id, bytes }) => [id, bytes]));
  const ids: string[] = [];
  let total = 0;
  for (const { id } of candidates) {
    total += sizes.get(id) ?? 0;
    if (ids.length > 0 && total > MOST_BYTES) break;
    ids.push(id);
  }
  return ids;
}
