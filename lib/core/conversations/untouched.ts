import { type Draft, drafts } from "#core/outbox/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { heldDecisions } from "./schema.ts";

/** Which of these conversations hold somebody's work or decision that has not left yet. No sweep may undo that. */
export async function workedOn(store: Store, ids: string[]): Promise<Set<string>> {
  const { conversationId, status, runId, revision, decidedBy } = drafts;
  const all = await store.db
    .select({ conversationId, status, runId, revision, decidedBy })
    .from(drafts)
    .where(among(conversationId, ids));
  const decided = await store.db
    .select({ conversationId: heldDecisions.conversationId })
    .from(heldDecisions)
    .where(among(heldDecisions.conversationId, ids));
  return new Set([...all.filter(isTouched), ...decided].map((row) => row.conversationId));
}

function isTouched({ status, runId, revision, decidedBy }: Pick<Draft, "status" | "runId" | "revision" | "decidedBy">) {
  const unsent = status === "pending" || status === "approved" || status === "failed";
  return unsent && (runId === null || revision > 1 || decidedBy !== null);
}
