import { conversationById, mailboxById, mailsById, runById, runsById } from "#core/conversations/rows.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { runStep } from "#engine/flow/advance.ts";
import { newsOfDelivery } from "#engine/flow/answers.ts";
import { awaitedStep } from "#engine/flow/joint-reply.ts";
import type { News } from "#engine/flow/machine-setup.ts";
import { conflict, notFound } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { commitMoves, isLive, moveRun, runJob } from "./moves.ts";
import { inputOf, type RunSubject } from "./run-input.ts";
import type { Run } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { stateOf } from "./stored-state.ts";
import { compiledVersion } from "./versions.ts";

/** A mailbox that is in order records a sync more often than this. */
const IN_SYNC = MINUTE;

/** Does what a run has been waiting for: its slow step, or its timer. */
export async function continueRun(
  store: Store,
  { runId, turn }: { runId: string; turn: number },
  portsFor: PortsFor,
): Promise<void> {
  const run = (await runsById(store, [runId])).get(runId);
  if (run?.turn !== turn || !isLive(run)) return;
  const state = stateOf(run);
  const subject = await subjectOf(store, run, portsFor);
  if (state.wait) {
    // After downtime their answer may lie on the server, unread.
    const behind = Math.min(state.wait.until, Date.now()) - (subject.mailbox.lastSyncAt ?? Date.now()) > IN_SYNC;
    if (state.wait.onAnswer && behind) return runJob.enqueue(store, { runId, turn }, Date.now() + IN_SYNC);
    return settleStep(store, run, subject, { type: "timer" });
  }
  const version = await compiledVersion(store, run.flowVersionId);
  const runInput = await inputOf(store, subject, version, runId);
  return settleStep(store, run, subject, await runStep(version.flow, state, runInput, "work"));
}

/** Goes on after the run's draft has been sent. */
export async function continueAfterDelivery(
  store: Store,
  { runId, step, ...sent }: Pick<Draft, "runId" | "step" | "notes" | "origins">,
  portsFor: PortsFor,
): Promise<void> {
  const [run] = (await runsById(store, runId ? [runId] : [])).values();
  // The step tells this delivery from a later one, should the job be repeated.
  if (run?.status !== "waiting" || run.halt.type !== "delivery" || awaitedStep(run.state) !== step) return;
  await settleStep(store, run, await subjectOf(store, run, portsFor), newsOfDelivery(sent));
}

/** Has the current step work again, now that a person has decided what it asked. Store the decision in the same transaction. */
export async function resumeRun(store: Store, runId: string): Promise<void> {
  const { mailboxId } = await runById(store, runId);
  await store.transaction(async () => {
    const run = await runById(store, runId);
    if (run.status !== "asking") {
      throw conflict(
        "run-moved-on",
        "This run no longer waits for a decision.",
        "Open the conversation to see where it stands.",
      );
    }
    // Its step works in a job, so this needs no port.
    await settleStep(store, run, await subjectOf(store, run, async () => ({})), { type: "decided" });
  }, mailboxId);
}

export async function subjectOf(
  store: Store,
  run: Pick<Run, "mailboxId" | "conversationId" | "messageId">,
  portsFor: PortsFor,
): Promise<RunSubject> {
  const latest = (await mailsById(store, [run.messageId])).get(run.messageId);
  if (!latest) throw notFound("mail");
  return {
    mailbox: await mailboxById(store, run.mailboxId),
    conversation: await conversationById(store, run.conversationId),
    latest,
    portsFor,
  };
}

/** New mail, a person or another worker may have moved the run while this one was on the network. */
function settleStep(store: Store, run: Run, subject: RunSubject, news: News): Promise<void> {
  return store.transaction(async () => {
    const current = (await runsById(store, [run.id])).get(run.id);
    if (current?.turn !== run.turn) return;
    const conversation = await conversationById(store, current.conversationId);
    await commitMoves(store, subject.mailbox, [await moveRun(store, { ...subject, conversation }, current, news)]);
  }, run.mailboxId);
}
