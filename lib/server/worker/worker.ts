import { eq } from "drizzle-orm";
import { parserThread } from "#core/conversations/arrival.ts";
import { settleInOtherMailboxes } from "#core/conversations/other-copies.ts";
import { mailsById } from "#core/conversations/rows.ts";
import { watchMailbox } from "#core/mailboxes/watch.ts";
import { draftSettled } from "#core/outbox/jobs.ts";
import { isPlayedOut } from "#core/outbox/sample-sender.ts";
import { drafts } from "#core/outbox/schema.ts";
import { continueAfterDelivery, continueRun } from "#core/runs/continue.ts";
import { runJob } from "#core/runs/moves.ts";
import { continueEval, evalJob } from "#features/evals/runs.ts";
import { carryOutHeld, decisionDue } from "#features/inbox/held-decisions.ts";
import { continueReplay, replayJob } from "#features/replay/replay.ts";
import type { Store } from "#platform/db/store.ts";
import { workLane } from "#platform/jobs/jobs.ts";
import { modelConcurrency } from "#platform/models/models.ts";
import { SERVICES } from "./all-services.ts";
import { startDuties } from "./duties.ts";
import { portsFor } from "./ports.ts";

const CHORES_AT_ONCE = 8;

/** Starts everything that works in the background. */
export async function startWorker(store: Store, watch = watchMailbox): Promise<{ stop(): Promise<void> }> {
  const handlers = [
    runJob.handledBy((job) => continueRun(store, job, portsFor(store))),
    replayJob.handledBy((job) => continueReplay(store, job, portsFor(store))),
    evalJob.handledBy(({ id }) => continueEval(store, id, portsFor(store))),
    draftSettled.handledBy(({ draftId }) => followUp(store, draftId)),
    decisionDue.handledBy((held) => carryOutHeld(store, held)),
    ...SERVICES.flatMap((service) => service.jobs?.(store) ?? []),
  ];
  parserThread();
  const services = await Promise.all(SERVICES.flatMap((service) => service.start?.(store) ?? []));
  const work = [
    startDuties(store, watch),
    // More runs than model calls, so that the next call is ready while a result is being stored.
    workLane(store, "steps", handlers, () => 2 * modelConcurrency(store)),
    workLane(store, "chores", handlers, () => CHORES_AT_ONCE),
  ];
  return {
    async stop() {
      await Promise.all(work.map((stop) => stop()));
      await Promise.all(services.map((stop) => stop()));
    },
  };
}

async function followUp(store: Store, draftId: string) {
  const [draft] = await store.db.select().from(drafts).where(eq(drafts.id, draftId));
  if (draft?.runId && (draft.status === "sent" || isPlayedOut(draft)))
    await continueAfterDelivery(store, draft.runId, draft.step, portsFor(store));
  if (draft?.status !== "sent" && draft?.status !== "rejected") return;
  if (draft.status === "sent" && !draft.runId) {
    const answered = (await mailsById(store, [draft.answers])).get(draft.answers);
    await settleInOtherMailboxes(store, draft.mailboxId, [
      { inReplyTo: answered?.mail.messageId ?? null, address: draft.address },
    ]);
  }
  if (draft.decidedBy) for (const service of SERVICES) await service.onDecision?.(store, draft);
}
