import { eq, sql } from "drizzle-orm";
import { applyEvents } from "#core/conversations/apply.ts";
import { messages } from "#core/conversations/schema.ts";
import { type Assignment, takeTurns } from "#core/conversations/turns.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { type Proposed, proposeDrafts } from "#core/outbox/propose.ts";
import { advance, newsOf, type Progress, startState } from "#engine/flow/advance.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import type { News } from "#engine/flow/machine-setup.ts";
import { haltOf, phaseOf, type RunState, summarise } from "#engine/flow/run-state.ts";
import { walksOf } from "#engine/flow/walks.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { StepResult } from "#engine/steps/step.ts";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { countPaidBefore, placeInQueue } from "./fair-share.ts";
import { inputOf, type RunSubject } from "./run-input.ts";
import { mailboxTasks, type Run, runs } from "./schema.ts";
import { stateOf } from "./stored-state.ts";
import { compiledVersion, type Version } from "./versions.ts";
import { writtenSince } from "./written-since.ts";

/** A run's slow step or timer is due. It does nothing if the run has moved on since. */
export const runJob = defineJob<{ runId: string; turn: number }>("run", "steps");

const MOST_EARLIER_MAILS = 100;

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
  news?: News | StepResult,
): Promise<Move> {
  const input = await inputOf(store, subject, version, runId);
  // The mark stays on a run that goes on with their answer, which is no history.
  const marked = subject.latest.history ? { ...state, fromHistory: true } : state;
  const { conversation, latest } = subject;
  // What is done with a robot's mail says nothing of a person's before it.
  const handled = new Set([...(state.earlierMails ?? []), ...(latest.mail.automated ? [] : conversation.unanswered)]);
  handled.delete(latest.id);
  const known = handled.size > 0 ? { ...marked, earlierMails: [...handled].slice(-MOST_EARLIER_MAILS) } : marked;
  return { ...(await advance(version.flow, known, input, news && newsOf(news))), subject, version, runId };
}

/** Goes on with a stored run, on the version that it began with. */
export async function moveRun(store: Store, subject: RunSubject, before: Run, news: News | StepResult): Promise<Move> {
  const version = await compiledVersion(store, before.flowVersionId);
  const state = stateOf(before);
  const goesOnWithAnswer = before.messageId !== subject.latest.id;
  const known = goesOnWithAnswer
    ? { ...state, earlierMails: [...(state.earlierMails ?? []), before.messageId] }
    : state;
  return { ...(await beginRun(store, subject, version, before.id, known, news)), before };
}

/** Stores runs together with their drafts, jobs and mailbox changes, and tells their conversations. */
export async function commitMoves(store: Store, mailbox: Mailbox, moves: Move[]): Promise<void> {
  const starting = moves.filter(({ state }) => phaseOf(state) === "working" && state.paidBefore === undefined);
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

  const scheduled = new Set<string>();
  const proposed: Proposed[] = [];
  const tasks = [];
  const assignments: Assignment[] = [];
  const events: Parameters<typeof applyEvents>[1] = [];
  for (const move of moves) {
    const { runId, version } = move;
    const { conversation, latest } = move.subject;
    events.push([conversation, { type: "run-moved" }]);
    for (const { type, params } of move.effects) {
      switch (type) {
        case "schedule":
          scheduled.add(runId);
          if (phaseOf(move.state) === "waiting") events.push([conversation, { type: "timer-set" }]);
          break;
        case "propose": {
          const author = { kind: "flow" as const, id: version.flowId, name: version.flow.definition.name };
          proposed.push({
            proposal: params,
            runId,
            conversation,
            answers: latest,
            author,
            since: await since(store, move),
          });
          break;
        }
        case "changeMailbox":
          for (const messageId of [...(await stillStored(store, move.state.earlierMails)), latest.id])
            tasks.push({ id: newId(), mailboxId: mailbox.id, messageId, action: params });
          break;
        case "triage": {
          const { tags, priority, assign } = params;
          if (tags?.length) events.push([conversation, { type: "tagged", add: tags }]);
          if (priority) events.push([conversation, { type: "priority-set-by-flow", priority }]);
          if (assign) assignments.push({ conversation, ...assign });
          break;
        }
        case "handOver":
          if (params) events.push([conversation, { type: "handed-over", reason: params }]);
          break;
        case "settleWithoutReply":
          events.push([conversation, { type: "no-reply-needed" }]);
      }
    }
  }
  await scheduleRuns(
    store,
    rows.filter(({ id }) => scheduled.has(id)),
  );
  await proposeDrafts(store, mailbox, proposed);
  if (tasks.length > 0) {
    await store.insertAll(mailboxTasks, tasks);
    await store.publish("mailbox-tasks", mailbox.id);
  }
  await applyEvents(store, [...events, ...(await takeTurns(store, mailbox.id, assignments))]);
}

async function since(store: Store, { before, state, subject }: Move): Promise<Proposed["since"]> {
  const waited = state.trace.some(({ kind }) => stepKind(kind)?.waits);
  return {
    rolledBack: before?.rolledBack,
    fromHistory: state.fromHistory,
    writtenSince: waited && (await writtenSince(store, subject.conversation, subject.latest.id)),
  };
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
  "route",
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

function rowOf({ runId, before, subject, version, state }: Move): Run {
  const [phase, halt] = [phaseOf(state), haltOf(state)];
  const { rung, category, usage } = summarise(state, halt);
  return {
    id: runId,
    mailboxId: subject.mailbox.id,
    conversationId: subject.conversation.id,
    messageId: subject.latest.id,
    flowId: version.flowId,
    flowVersionId: version.id,
    status: phase === "delivering" || phase === "running" || phase === "deciding" ? "waiting" : phase,
    turn: before ? before.turn + 1 : 0,
    path: JSON.stringify(walksOf(state, version.flow.steps)),
    category,
    rung,
    route: decisionOf(state)?.route ?? null,
    modelCalls: usage.calls,
    cost: usage.cost,
    createdAt: before?.createdAt ?? Date.now(),
    rolledBack: before?.rolledBack ?? false,
    halt,
    state,
  };
}

export function awaitsAnswer({ status, halt }: Run): boolean {
  return status === "waiting" && halt.type === "wait" && halt.onAnswer !== undefined;
}

export function answerRun(store: Store, subject: RunSubject, run: Run): Promise<Move> {
  return moveRun(store, subject, run, { type: "answered" });
}

/** Erasure may have taken some while the run waited. */
async function stillStored(store: Store, ids: string[] = []): Promise<string[]> {
  if (ids.length === 0) return [];
  const stored = await store.db.select({ id: messages.id }).from(messages).where(among(messages.id, ids));
  return ids.filter((id) => stored.some((row) => row.id === id));
}
