import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { applyInMemory } from "#core/conversations/events.ts";
import { draftsIn, runById } from "#core/conversations/rows.ts";
import { type Conversation, messages } from "#core/conversations/schema.ts";
import { isForwardByHand } from "#core/outbox/envelope.ts";
import { staleDrafts } from "#core/outbox/stale.ts";
import { startState } from "#engine/flow/advance.ts";
import { type RunState, rewind, stateKey, stepOf } from "#engine/flow/run-state.ts";
import type { StepResult } from "#engine/steps/step.ts";
import { conflict, type Problem, type SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import { subjectOf } from "./continue.ts";
import { beginRun, commitMoves, endRun } from "./moves.ts";
import { runReplaced } from "./requests.ts";
import type { Run } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { compiledVersion, publishedVersion, type Version } from "./versions.ts";

const REDONE: Problem = { code: "stale-redone", message: "The flow was run again.", remedy: "See the newer draft." };

export interface Redo {
  runId: string;
  /** The place in the trace of the step to do again. */
  position: number;
  note?: string;
  /** Settles that step in place of running it, as when a person picks the category. */
  result?: StepResult;
  /** The published flow's step that `result` settles, where that is another one. */
  step?: string;
  /** In place of the run's own, where a person has changed what an earlier step found. */
  trace?: RunState["trace"];
  /** Called once the new run is stored, in the same transaction. */
  prepare?(newRunId: string): Promise<void>;
  /** For a run that is one of many, or that nobody asked for. */
  marks?: Pick<RunState, "askFirst" | "resumed">;
}

/**
 * Starts a new run, on the published flow, from the middle of a conversation's latest one, which stays on record.
 * Returns the new run's id.
 */
export async function redoFrom(store: Store, redo: Redo, portsFor: PortsFor): Promise<string> {
  const { runId, position, note, result, prepare, marks = { byPerson: true } } = redo;
  const { mailboxId } = await runById(store, runId);
  return store.transaction(async () => {
    const stored = await runById(store, runId);
    const run = redo.trace ? { ...stored, state: { ...stored.state, trace: redo.trace } } : stored;
    const subject = await subjectOf(store, run, portsFor);
    const { conversation } = subject;
    const all = await draftsIn(store, conversation.id);
    const earlier = all.filter((draft) => !isForwardByHand(draft));
    const gone = earlier.filter(
      ({ answers, status }) => answers === run.messageId && ["sending", "sent", "unknown"].includes(status),
    );
    if (conversation.runId !== runId || !run.state.trace[position]) throw runReplaced();
    const redone = new Set(run.state.trace.slice(position).map(({ step }) => step));
    // An acknowledgement that this run sent on its way to the step leaves the real answer open.
    const passed = run.state.trace.slice(0, position).map(({ step }) => step);
    const answered = gone.some(
      ({ kind, step }) => kind === "reply" && (step === null || redone.has(step) || !passed.includes(step)),
    );
    if (answered || (await answeredElsewhere(store, conversation, run.messageId))) throw alreadyAnswered();
    const newRunId = await replaceRun(store, conversation, stored, REDONE);

    const own = await compiledVersion(store, run.flowVersionId);
    const published = (await publishedVersion(store, subject.mailbox.flowId)) ?? own;
    // Its reply would also settle mail that was merged in since, and that its earlier steps never read.
    const before = conversation.unanswered.slice(0, Math.max(0, conversation.unanswered.indexOf(run.messageId)));
    const unread = before.some((id) => !run.state.earlierMails?.includes(id));
    const afresh = unread && !result && !prepare && !redo.trace && gone.length === 0;
    const start = afresh
      ? startState(published.flow)
      : startOn(published, own, run, { ...redo, sentOnTheWay: gone.length > 0 });
    const [version, state] = start ? [published, start] : [own, rewind(run.state, position)];
    // A person who corrects the requests has seen those that were carried over.
    const owed = result ? undefined : run.state.owed;
    // A send that a person discarded as unknown may have gone too.
    const sent = gone.length > 0 || earlier.some((draft) => draft.answers === run.messageId && draft.sentAt);
    // The conditions on the way to another step were not tested.
    const askFirst = sent || unread || !start || redo.step !== undefined || redo.marks?.askFirst;
    const move = await beginRun(
      store,
      subject,
      version,
      newRunId,
      {
        ...state,
        ...marks,
        trace: unpaid(state.trace),
        note,
        askFirst,
        owed,
        seenTo: run.state.seenTo,
        earlierMails: run.state.earlierMails,
      },
      result,
    );
    await commitMoves(store, subject.mailbox, [move]);
    await prepare?.(newRunId);
    return newRunId;
  }, mailboxId);
}

/** Ends a conversation's run and withdraws its drafts. Returns the id for the run that takes its place. */
export async function replaceRun(
  store: Store,
  conversation: Conversation,
  run: Run,
  problem: Problem,
  which?: { repliesOnly: true },
) {
  await endRun(store, run);
  await staleDrafts(store, conversation.id, problem, which);
  const started = { type: "run-started", runId: newId(), messageId: run.messageId } as const;
  await applyEvent(store, conversation, started);
  applyInMemory(conversation, started);
  return started.runId;
}

/** The earlier steps were paid for once, by the earlier run. */
export const unpaid = (trace: RunState["trace"]) => trace.map((entry) => ({ ...entry, usage: undefined }));

/** Where a redo begins in the published version. Undefined if a person's choice at that step has no place there. */
function startOn(
  published: Version,
  own: Version,
  { state }: Run,
  { position, result, prepare, step: other, sentOnTheWay }: Redo & { sentOnTheWay: boolean },
): RunState | undefined {
  const rewound = rewind(state, position);
  if (other !== undefined) {
    const value = { [stateKey(other)]: "running" } as const;
    const passedAreThere = rewound.trace.every(({ step, kind }) => published.flow.steps.get(step)?.kind.kind === kind);
    return { ...(passedAreThere ? rewound : startState(published.flow)), value };
  }
  const [now, then] = [published.flow.definition, own.flow.definition];
  const name = stepOf(rewound);
  const step = published.flow.steps.get(name);
  const stepIsThere = step?.kind === own.flow.steps.get(name)?.kind;
  if (result || prepare) {
    const fits = !result || !("outcome" in result) || step?.exits.some(({ outcome }) => outcome === result.outcome);
    return stepIsThere && fits ? rewound : undefined;
  }
  const sameWay =
    now.start === then.start &&
    rewound.trace.every(({ step: passed }) => isDeepStrictEqual(now.steps[passed], then.steps[passed]));
  return stepIsThere && (sameWay || sentOnTheWay) ? rewound : startState(published.flow);
}

async function answeredElsewhere(store: Store, { id, unanswered }: Conversation, messageId: string): Promise<boolean> {
  if (unanswered.includes(messageId)) return false;
  const stored = await store.db
    .select({ id: messages.id, inReplyTo: messages.inReplyTo, history: messages.history })
    .from(messages)
    .where(eq(messages.conversationId, id));
  return stored.some((message) => message.inReplyTo !== null && !message.history && message.id > messageId);
}

export function alreadyAnswered(): SortroomError {
  return conflict("already-answered", "A reply to this mail has already gone out.", "Write a follow-up yourself.");
}
