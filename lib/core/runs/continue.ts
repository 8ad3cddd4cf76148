import { conversationsById, findRun, mailboxesById, mailsById, runById, runsById } from "#core/conversations/rows.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { runStep } from "#engine/flow/advance.ts";
import { newsOfDelivery } from "#engine/flow/answers.ts";
import { awaitedStep } from "#engine/flow/joint-reply.ts";
import type { News } from "#engine/flow/machine-setup.ts";
import { conflict, notFound } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import { together } from "#platform/base/together.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { commitMoves, isLive, type Move, moveRun, runJob } from "./moves.ts";
import { inputOf, type RunSubject } from "./run-input.ts";
import type { Run } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { stateOf } from "./stored-state.ts";
import { compiledVersion } from "./versions.ts";

/** A mailbox that is in order records a sync more often than this. */
const IN_SYNC = MINUTE;
const RUNS_AT_ONCE = 40;

/** Jobs are taken by the dozen, and read what they need together. */
const readForJobs = perStore((store) =>
  together(async (runIds: string[]) => {
    const stored = await runsById(store, runIds);
    return { stored, subjectFor: await subjectsOf(store, [...stored.values()].filter(isLive)) };
  }, RUNS_AT_ONCE),
);

/** Does what a run has been waiting for: its slow step, or its timer. Never call it inside a transaction. */
export async function continueRun(
  store: Store,
  { runId, turn }: { runId: string; turn: number },
  portsFor: PortsFor,
): Promise<void> {
  const { stored, subjectFor } = await readForJobs(store)(runId);
  const run = stored.get(runId);
  if (run?.turn !== turn || !isLive(run)) return;
  const state = stateOf(run);
  const subject = subjectFor(run, portsFor);
  if (state.wait) {
    // After downtime their answer may lie on the server, unread.
    const behind = Math.min(state.wait.until, Date.now()) - (subject.mailbox.lastSyncAt ?? Date.now()) > IN_SYNC;
    if (state.wait.onAnswer && behind) return runJob.enqueue(store, { runId, turn }, Date.now() + IN_SYNC);
    return settleWithOthers(store, { run, subject, news: { type: "timer" } });
  }
  const version = await compiledVersion(store, run.flowVersionId);
  const runInput = await inputOf(store, subject, version, runId);
  return settleWithOthers(store, { run, subject, news: await runStep(version.flow, state, runInput, "work") });
}

/** Goes on after the run's draft has been sent. */
export async function continueAfterDelivery(
  store: Store,
  { runId, step, ...sent }: Pick<Draft, "runId" | "step" | "notes" | "origins">,
  portsFor: PortsFor,
): Promise<void> {
  const run = await findRun(store, runId);
  // The step tells this delivery from a later one, should the job be repeated.
  if (run?.status !== "waiting" || run.halt.type !== "delivery" || awaitedStep(run.state) !== step) return;
  await settleSteps(store, [{ run, subject: await subjectOf(store, run, portsFor), news: newsOfDelivery(sent) }]);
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
    const subject = await subjectOf(store, run, async () => ({}));
    await settleSteps(store, [{ run, subject, news: { type: "decided" } }]);
  }, mailboxId);
}

type OfRun = Pick<Run, "mailboxId" | "conversationId" | "messageId">;

export async function subjectOf(store: Store, run: OfRun, portsFor: PortsFor): Promise<RunSubject> {
  return (await subjectsOf(store, [run]))(run, portsFor);
}

async function subjectsOf(store: Store, runs: OfRun[]) {
  const each = (name: keyof OfRun) => runs.map((run) => run[name]);
  const mails = await mailsById(store, each("messageId"));
  const mailboxes = await mailboxesById(store, each("mailboxId"));
  const conversations = await conversationsById(store, each("conversationId"));
  return ({ messageId, mailboxId, conversationId }: OfRun, portsFor: PortsFor): RunSubject => {
    const [latest, mailbox] = [mails.get(messageId), mailboxes.get(mailboxId)];
    const conversation = conversations.get(conversationId);
    if (!latest || !mailbox || !conversation) throw notFound("mail");
    return { mailbox, conversation, latest, portsFor };
  };
}

interface Settling {
  run: Run;
  subject: RunSubject;
  news: News;
}

/** New mail, a person or another worker may have moved these runs of one mailbox while this one was on the network. */
async function settleSteps(store: Store, steps: Settling[]): Promise<void> {
  const mailbox = steps.at(-1)?.subject.mailbox;
  if (!mailbox) return;
  await store.transaction(async () => {
    const stored = await runsById(
      store,
      steps.map(({ run }) => run.id),
    );
    const conversations = await conversationsById(
      store,
      [...stored.values()].map((run) => run.conversationId),
    );
    const moves: Move[] = [];
    for (const { run, subject, news } of steps) {
      const current = stored.get(run.id);
      const conversation = conversations.get(current?.conversationId ?? "");
      if (current?.turn !== run.turn || !conversation) continue;
      // A job may be handed out twice.
      stored.delete(run.id);
      moves.push(await moveRun(store, { ...subject, conversation }, current, news));
    }
    if (moves.length > 0) await commitMoves(store, mailbox, moves);
  }, mailbox.id);
}

const settlers = perStore(() => new Map<string, (step: Settling) => Promise<unknown>>());

/** Steps that end while their mailbox's last ones are being stored share a transaction. One that fails, fails alone. */
async function settleWithOthers(store: Store, step: Settling): Promise<void> {
  const settle =
    settlers(store).get(step.run.mailboxId) ?? together((steps: Settling[]) => settleSteps(store, steps), RUNS_AT_ONCE);
  settlers(store).set(step.run.mailboxId, settle);
  await settle(step).catch(() => settleSteps(store, [step]));
}
