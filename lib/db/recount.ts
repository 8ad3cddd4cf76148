import { newId } from "../base/id.ts";
import { among } from "./query.ts";
import { recounts } from "./schema/insights.ts";
import { runs } from "./schema/runs.ts";
import type { Store } from "./store.ts";

/** Tells the reports of an outcome that adds no message and no run to its conversation. */
export function recountSoon(store: Store, conversationId: string): Promise<void> {
  return store.insertAll(recounts, [{ id: newId(), conversationId, dueAt: 0 }]);
}

/** For a change to what these runs cost. */
export async function recountRuns(store: Store, runIds: string[]): Promise<void> {
  const rows = await store.db
    .selectDistinct({ conversationId: runs.conversationId })
    .from(runs)
    .where(among(runs.id, runIds));
  await store.insertAll(
    recounts,
    rows.map(({ conversationId }) => ({ id: newId(), conversationId, dueAt: 0 })),
  );
}
