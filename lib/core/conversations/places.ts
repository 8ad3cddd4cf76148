import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";

/** For callers that do not name their event yet. */
export function placeConversations(store: Store, mailboxId: string, ids: string[]): Promise<void> {
  return applyEvent(
    store,
    ids.map((conversationId) => ({ mailboxId, conversationId })),
    { type: "run-moved" },
  );
}
