import { and, desc, eq, lt } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import type { ConversationPort } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import { runs } from "./schema.ts";
import type { RunScope } from "./scope.ts";

const MOST_RUNS = 10;

/** What came before the run's mail in its own conversation. Ids grow with time, so a replay sees no later mail. */
export function conversationPort(store: Store, { conversationId, messageId }: RunScope): ConversationPort | undefined {
  if (!conversationId || !messageId) return undefined;
  return {
    async hasWritten() {
      const ours = and(
        eq(messages.conversationId, conversationId),
        eq(messages.direction, "out"),
        lt(messages.id, messageId),
      );
      return (await store.db.select({ id: messages.id }).from(messages).where(ours).limit(1)).length > 0;
    },
    async foundEarlier() {
      const earlier = await store.db
        .select({ state: runs.state })
        .from(runs)
        .where(and(eq(runs.conversationId, conversationId), lt(runs.messageId, messageId)))
        .orderBy(desc(runs.id))
        .limit(MOST_RUNS);
      const found = earlier.reverse().flatMap(({ state }) => state.trace.filter(({ category }) => !category));
      return Object.assign({}, ...found.map(({ set }) => set));
    },
  };
}
