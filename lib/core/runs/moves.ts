import { eq, sql } from "drizzle-orm";
import { conversations } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { type Proposed, proposeDrafts, refuseRepeat } from "#core/outbox/propose.ts";
import { advance, type Progress, startState } from "#engine/flow/advance.ts";
import { type Halt, type RunState, summarise } from "#engine/flow/run-state.ts";
import type { StepResult } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { countPaidBefore, placeInQueue } from "./fair-share.ts";
import { ROLLED_BACK } from "./rollback.ts";
import { inputOf, type RunSubject } from "./run-input.ts";
import { mailboxTasks, type Run, type RunStatus, runs } from "./schema.ts";
import { compiledVersion, type Version } from "./versions.ts";
import { writtenSince } from "./written-since.ts";

/** A run's slow step or timer is due. It does nothing if the run has moved on since. */
export const runJob = defineJob<{ runId: string; turn: number }>("run", "steps");

/** A run's progress, decided but not yet stored. */
export interface Move extends Progress {
  subject: RunSubject;
  version: Version;
  runId: string;
  /** The stored row, unless the run is new. */
  before?: Run;
}

export async function beginRun(
  store: Store,
  subject: RunSubject,
  version: Version,
  runId: string,
  state: RunState = startState(version.flow),
  result?: StepResult,
): Promise<Move> {
  const progress = await advance(version.flow, state, await inputOf(store, subject, version, runId), result);
  const { conversation, isNew } = subject;
  const repeated =
    progress.proposal && !isNew ? await refuseRepeat(store, conversation.id, progress.proposal) : undefined;
  if (repeated)
    return { ...progress, proposal: undefined, halt: { type: "person", problem: repeated }, subject, version, runId };
  const overlooked =
    progress.halt.type === "done" && progress.proposal?.kind !== "reply" && conversation.unanswered.length > 1;
  return {
    ...progress,
    halt: overlooked ? { type: "person", problem: STILL_UNANSWERED } : progress.halt,
    subject,
    version,
    runId,
  };
}

/** Goes on with a stored run, on the version that it began with. */
export async function moveRun(store: Store, subject: RunSubject, before: Run, result?: StepResult): Promise<Move> {
  return {
    ...(await beginRun(
      store,
      subject,
      await compiledVersion(store, before.flowVersionId),
      before.id,
      before.state,
      result,
    )),
    before,
  };
}

const markSettled = prepared((db) =>
  db
    .update(conversations)
    .set({ unanswered: [] })
    .where(among(conversations.id, sql.placeholder("ids"))),
);

/** Stores runs together with their drafts, jobs and mailbox changes. The caller then places the conversations. */
export async function commitMoves(store: Store, mailbox: Mailbox, moves: Move[]): Promise<void> {
  const starting = moves.filter(({ halt, state }) => halt.type === "work" && state.paidBefore === undefined);
  await countPaidBefore(
    store,
    mailbox,
    starting.map(({ subject, state }) => ({ address: subject.conversation.address, state })),
  );
  const rows = moves.map(rowOf);
  await store.insertAll(
    runs,
    rows.filter(({ turn }) => turn === 0),
  );
  for (const row of rows) if (row.turn > 0) await updateRun(store, row);
  await scheduleRuns(store, rows);

  const proposed: Proposed[] = [];
  for (const move of moves) {
    const { proposal, subject, runId, version } = move;
    if (!proposal) continue;
    const author = { kind: "flow" as const, id: version.flowId, name: version.flow.definition.name };
    const doubt = await doubtAbout(store, move);
    proposed.push({ proposal, runId, conversation: subject.conversation, answers: subject.latest, author, doubt });
  }
  await proposeDrafts(store, mailbox, proposed);
  const tasks = moves.flatMap(({ actions, subject }) =>
    actions.map((action) => ({ id: newId(), mailboxId: mailbox.id, messageId: subject.latest.id, action })),
  );
  if (tasks.length > 0) {
    await store.insertAll(mailboxTasks, tasks);
    await store.publish("mailbox-tasks", mailbox.id);
  }

  for (const { halt, subject } of moves) {
    if (halt.type === "person")
      await store.db
        .update(conversations)
        .set({ handOver: halt.problem })
        .where(eq(conversations.id, subject.conversation.id));
  }
  const needNoReply = moves.filter(({ halt, proposal }) => halt.type === "done" && proposal?.kind !== "reply");
  if (needNoReply.length > 0)
    await markSettled(store, { ids: JSON.stringify(needNoReply.map(({ subject }) => subject.conversation.id)) });
}

/** Why a proposal must be looked at, for what has happened since its run began. */
async function doubtAbout(store: Store, { before, state, subject }: Move): Promise<Problem | undefined> {
  if (before?.rolledBack) return ROLLED_BACK;
  const waited = state.trace.some(({ kind }) => kind === "wait");
  return waited ? writtenSince(store, subject.conversation, subject.latest.id) : undefined;
}

/** Enqueues what each run waits for. Harmless to repeat. */
export function scheduleRuns(store: Store, rows: Pick<Run, "id" | "turn" | "halt" | "state">[]): Promise<void> {
  return runJob.enqueueAll(
    store,
    rows.flatMap(({ id: runId, turn, halt, state }) => {
      if (halt.type === "work") return [{ payload: { runId, turn }, dueAt: halt.retry?.at ?? placeInQueue(state) }];
      return halt.type === "wait" ? [{ payload: { runId, turn }, dueAt: halt.until }] : [];
    }),
  );
}

export function isLive({ status }: Pick<Run, "status">): boolean {
  return status === "working" || status === "waiting" || status === "asking";
}

export async function endRun(store: Store, run: Run): Promise<void> {
  if (isLive(run)) await updateRun(store, { ...run, status: "superseded", turn: run.turn + 1 });
}

const CHANGING = [
  "messageId",
  "status",
  "turn",
  "path",
  "category",
  "rung",
  "modelCalls",
  "cost",
  "halt",
  "state",
] as const;
const update = prepared((db) =>
  db
    .update(runs)
    .set(Object.fromEntries(CHANGING.map((column) => [column, sql.placeholder(column)])))
    .where(eq(runs.id, sql.placeholder("id"))),
);

export async function updateRun(store: Store, run: Run): Promise<void> {
  await update(store, run);
}

const STATUS: Record<Halt["type"], RunStatus> = {
  done: "done",
  person: "person",
  work: "working",
  wait: "waiting",
  delivery: "waiting",
  ask: "asking",
};

function rowOf({ runId, before, subject, version, state, halt }: Move): Run {
  const { rung, category, usage } = summarise(state, halt);
  return {
    id: runId,
    mailboxId: subject.mailbox.id,
    conversationId: subject.conversation.id,
    messageId: subject.latest.id,
    flowId: version.flowId,
    flowVersionId: version.id,
    status: STATUS[halt.type],
    turn: before ? before.turn + 1 : 0,
    path: JSON.stringify(state.trace.map(({ step }) => step)),
    category,
    rung,
    modelCalls: usage.calls,
    cost: usage.cost,
    createdAt: before?.createdAt ?? Date.now(),
    rolledBack: before?.rolledBack ?? false,
    halt,
    state,
  };
}

const STILL_UNANSWERED: Problem = {
  code: "still-unanswered",
  message: "The latest mail needs no reply, but an earlier one is still unanswered.",
  remedy: "Write the reply yourself, or close it.",
};

export function awaitsAnswer({ status, halt }: Run): boolean {
  return status === "waiting" && halt.type === "wait" && halt.onAnswer !== undefined;
}

export function answerRun(store: Store, subject: RunSubject, run: Run): Promise<Move> {
  return moveRun(store, subject, run, { outcome: (run.halt.type === "wait" && run.halt.onAnswer) || "" });
}
