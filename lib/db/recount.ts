import { newId } from "../base/id.ts";
import { recounts } from "./schema/insights.ts";
import type { Store } from "./store.ts";

/** Tells the reports of an outcome that adds no message and no run to its conversation. */
export function recountSoon(store: Store, conversationId: string): Promise<void> {
  return store.insertAll(recounts, [{ id: newId(), conversationId, dueAt: 0 }]);
}
