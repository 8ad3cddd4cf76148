import { placeConversations } from "#core/conversations/places.ts";
import { conversationById, mailboxById, mailsById, runById, runsById } from "#core/conversations/rows.ts";
import { workStep } from "#engine/flow/advance.ts";
import type { StepResult } from "#engine/steps/step.ts";
import { isSortroomError, notFound, type Problem, SortroomError } from "#platform/base/errors.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { commitMoves, isLive, moveRun, runJob, scheduleRuns, updateRun } from "./moves.ts";
import { inputOf, type RunSubject } from "./run-input.ts";
import type { Run } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { compiledVersion } from "./versions.ts";

/** With the back-off below, a mail waits about an hour for a service before it goes to a person. */
const MOST_ATTEMPTS = 18;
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
  const { halt } = run;
  const subject = await subjectOf(store, run, portsFor);
  if (halt.type === "wait") {
    // After downtime their answer may lie on the server, unread.
    const behind = Math.min(halt.until, Date.now()) - (subject.mailbox.lastSyncAt ?? Date.now()) > IN_SYNC;
    if (halt.onAnswer && behind) return runJob.enqueue(store, { runId, turn }, Date.now() + IN_SYNC);
    return settleStep(store, run, subject, { outcome: halt.onTime });
  }
  const version = await compiledVersion(store, run.flowVersionId);
  const runInput = await inputOf(store, subject, version, runId);
  let result: StepResult;
  try {
    result = await workStep(version.flow, run.state, runInput);
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    const attempts = halt.type === "work" ? (halt.retry?.attempts ?? 0) : 0;
    if (attempts < MOST_ATTEMPTS) return retryLater(store, run, error.problem, attempts);
    result = { handOver: error.problem };
  }
  return settleStep(store, run, subject, result);
}

/** Goes on after the run's draft has been sent. */
export async function continueAfterDelivery(
  store: Store,
  runId: string,
  step: string | null,
  portsFor: PortsFor,
): Promise<void> {
  const run = (await runsById(store, [runId])).get(runId);
  // The step tells this delivery from a later one, should the job be repeated.
  if (run?.status !== "waiting" || run.halt.type !== "delivery" || run.state.trace.at(-1)?.step !== step) return;
  await settleStep(store, run, await subjectOf(store, run, portsFor));
}

/** Has the current step work again, now that a person has decided what it asked. Store the decision in the same transaction. */
export async function resumeRun(store: Store, runId: string): Promise<void> {
  const { mailboxId } = await runById(store, runId);
  await store.transaction(async () => {
    const run = await runById(store, runId);
    if (run.status !== "asking") {
      throw new SortroomError("conflict", {
        code: "run-moved-on",
        message: "This run no longer waits for a decision.",
        remedy: "Open the conversation to see where it stands.",
      });
    }
    await workAgain(store, run, { type: "work" });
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

function settleStep(store: Store, run: Run, subject: RunSubject, result?: StepResult): Promise<void> {
  return ifUnchanged(store, run, async (current) => {
    const conversation = await conversationById(store, run.conversationId);
    await commitMoves(store, subject.mailbox, [await moveRun(store, { ...subject, conversation }, current, result)]);
    await placeConversations(store, run.mailboxId, [conversation.id]);
  });
}

function retryLater(store: Store, run: Run, problem: Problem, attempts: number): Promise<void> {
  const at = Math.max(Date.now() + backOff(attempts, 2 * SECOND, 5 * MINUTE), Number(problem.values?.retryAt ?? 0));
  return ifUnchanged(store, run, () =>
    workAgain(store, run, { type: "work", retry: { problem, attempts: attempts + 1, at } }),
  );
}

async function workAgain(store: Store, run: Run, halt: Run["halt"]) {
  const working: Run = { ...run, status: "working", turn: run.turn + 1, halt };
  await updateRun(store, working);
  await scheduleRuns(store, [working]);
  await placeConversations(store, run.mailboxId, [run.conversationId]);
}

/** New mail, a person or another worker may have moved the run while this one was on the network. */
function ifUnchanged(store: Store, run: Run, change: (current: Run) => Promise<void>): Promise<void> {
  return store.transaction(async () => {
    const current = (await runsById(store, [run.id])).get(run.id);
    if (current?.turn === run.turn) await change(current);
  }, run.mailboxId);
}
