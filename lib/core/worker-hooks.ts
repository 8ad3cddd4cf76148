import { wroteBefore } from "#core/conversations/first-contact.ts";
import { indexMessages } from "#core/conversations/message-search.ts";
import { settleInOtherMailboxes } from "#core/conversations/other-copies.ts";
import { findDraft, findMail } from "#core/conversations/rows.ts";
import { undoableUntil } from "#core/conversations/undo.ts";
import { finishRemoval, removalJob } from "#core/mailboxes/remove.ts";
import type { WorkerHooks } from "#core/operations/hooks.ts";
import { filesPort } from "#core/outbox/answer-files.ts";
import { draftSettled, webhookJob } from "#core/outbox/jobs.ts";
import { isPlayedOut } from "#core/outbox/sample-sender.ts";
import { deliverWebhook } from "#core/outbox/webhook.ts";
import { continueAfterDelivery, continueRun } from "#core/runs/continue.ts";
import { conversationPort } from "#core/runs/earlier.ts";
import { runJob } from "#core/runs/moves.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";

/** What the way of a mail needs of the worker. It tells `features` of people's decisions. */
export function coreHooks(features: WorkerHooks[]): WorkerHooks {
  return {
    ports: (store, scope) => ({
      wroteBefore: (mails, time) => wroteBefore(store, scope, mails, time),
      conversation: conversationPort(store, scope),
      keepFiles: filesPort(store, scope),
    }),
    jobs: (store, portsFor) => [
      runJob.handledBy((job) => continueRun(store, job, portsFor)),
      draftSettled.handledBy(({ draftId }) => followUp(store, draftId, portsFor, features)),
      removalJob.handledBy(({ id }) => finishRemoval(store, id)),
      webhookJob.handledBy(({ draftId }) => deliverWebhook(store, draftId)),
    ],
    recurring: [
      { name: "search-index", every: SECOND / 2, run: whenQuiet(10 * SECOND, (store) => indexMessages(store, SECOND)) },
    ],
  };
}

async function followUp(store: Store, draftId: string, portsFor: PortsFor, features: WorkerHooks[]) {
  const draft = await findDraft(store, draftId);
  if (draft?.runId && (draft.status === "sent" || isPlayedOut(draft)))
    await continueAfterDelivery(store, draft, portsFor);
  if (draft?.status !== "sent" && draft?.status !== "rejected") return;
  const until = draft.status === "rejected" && (await undoableUntil(store, draft));
  if (until) return draftSettled.enqueue(store, { draftId }, until + 1);
  if (draft.status === "sent" && draft.kind === "reply" && !draft.runId) {
    const answered = await findMail(store, draft.answers);
    await settleInOtherMailboxes(store, draft.mailboxId, [
      { inReplyTo: answered?.mail.messageId ?? null, address: draft.address },
    ]);
  }
  if (draft.decidedBy) for (const hooks of features) await hooks.onDecision?.(store, draft);
}
