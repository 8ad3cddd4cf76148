import { conversationsById } from "#core/conversations/rows.ts";
import { runs } from "#core/runs/schema.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { recounts } from "./schema.ts";

/** Tells the reports of an outcome that adds no message and no run to its conversation. */
export async function recountSoon(store: Store, conversationIds: string | string[]): Promise<void> {
  const stored = await conversationsById(store, [conversationIds].flat());
  await store.insertAll(
    recounts,
    [...stored.keys()].map((conversationId) => ({ id: newId(), conversationId, dueAt: 0 })),
  );
}

/** For a change to what these runs cost. */
export async function recountRuns(store: Store, runIds: string[]): Promise<void> {
  const rows = await store.db
    .selectDistinct({ conversationId: runs.conversationId })
    .from(runs)
    .where(among(runs.id, runIds));
  await recountSoon(
    store,
    rows.map(({ conversationId }) => conversationId),
  );
}
