import { eq } from "drizzle-orm";
import { undoRecords } from "#core/conversations/schema.ts";
import { draftSettled } from "#core/outbox/jobs.ts";
import { continueRun } from "#core/runs/continue.ts";
import { runs } from "#core/runs/schema.ts";
import { portsFor } from "#server/worker/ports.ts";

/** Does now what every waiting run's timer would do later. */
export async function endWaits(app) {
  for (const { id, turn, halt } of await app.store.db.select().from(runs).where(eq(runs.status, "waiting"))) {
    if (halt.type === "wait") await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  }
  await app.settle();
}

/** Tries again now every step that waits for its next attempt. */
export async function retryNow(app) {
  for (const { id, turn, halt } of await app.store.db.select().from(runs)) {
    if (halt.retry) await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  }
  await app.settle();
}

/** Rejects a draft and ends the time to undo. Only then does a report that has already counted the mail hear of it. */
export async function rejectForGood(app, draft) {
  await app.call("rejectDraft", draft);
  await app.store.db.delete(undoRecords).where(eq(undoRecords.conversationId, draft.conversationId));
  await draftSettled.enqueue(app.store, { draftId: draft.id });
  await app.settle();
}
