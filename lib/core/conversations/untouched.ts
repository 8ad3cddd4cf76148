import { type Draft, drafts, UNSENT } from "#core/outbox/schema.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { heldDecisions } from "./schema.ts";

/** Which of these conversations hold somebody's work or decision that has not left yet. No sweep may undo that. */
export async function workedOn(store: Store, ids: string[]): Promise<Set<string>> {
  const all = await store.db
    .select(columns(drafts, "conversationId", "status", "runId", "revision", "decidedBy"))
    .from(drafts)
    .where(among(drafts.conversationId, ids));
  const decided = await store.db
    .select({ conversationId: heldDecisions.conversationId })
    .from(heldDecisions)
    .where(among(heldDecisions.conversationId, ids));
  return new Set([...all.filter(isTouched), ...decided].map((row) => row.conversationId));
}

function isTouched({ status, runId, revision, decidedBy }: Pick<Draft, "status" | "runId" | "revision" | "decidedBy">) {
  return UNSENT.includes(status) && (runId === null || revision > 1 || decidedBy !== null);
}
