import { and, desc, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import type { ConversationPort } from "#engine/steps/ports.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { runs } from "./schema.ts";
import type { RunScope } from "./scope.ts";

const MOST_RUNS = 10;

/** What came before the run's mail in its own conversation, so that a replay sees no later mail. */
export function conversationPort(
  store: Store,
  { conversationId, messageId, address }: RunScope,
): ConversationPort | undefined {
  if (!conversationId || !messageId) return undefined;
  const earlierMail = () => mailBefore(store, conversationId, messageId);
  return {
    // A forward is stored under its own recipient.
    hasWritten: async () => (await earlierMail()).some((one) => one.direction === "out" && one.address === address),
    async foundEarlier() {
      const ids = (await earlierMail()).map(({ id }) => id);
      if (ids.length === 0) return {};
      const earlier = await store.db
        .select({ state: runs.state })
        .from(runs)
        .where(and(eq(runs.conversationId, conversationId), among(runs.messageId, ids)))
        .orderBy(desc(runs.id))
        .limit(MOST_RUNS);
      const found = earlier.reverse().flatMap(({ state }) => state.trace.filter(({ category }) => !category));
      return Object.assign({}, ...found.map(({ set }) => set));
    },
  };
}

/** Live mail goes by its ids, since the server's clock may differ from ours. Imported mail is stored in any order. */
async function mailBefore(store: Store, conversationId: string, messageId: string) {
  const all = await store.db
    .select(columns(messages, "id", "address", "direction", "history", "receivedAt"))
    .from(messages)
    .where(eq(messages.conversationId, conversationId));
  const own = all.find(({ id }) => id === messageId);
  return all.filter(({ id, history, receivedAt }) =>
    own && (history || own.history) && receivedAt !== own.receivedAt ? receivedAt < own.receivedAt : id < messageId,
  );
}
