import { eq } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversationsById, findMail, mailboxById, runById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { workedOn } from "#core/conversations/untouched.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { startState } from "#engine/flow/advance.ts";
import type { RunState } from "#engine/flow/run-state.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import { beginRun, commitMoves, endRun } from "./moves.ts";
import { redoFrom } from "./redo.ts";
import { type Run, runs } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { publishedVersion, type Version } from "./versions.ts";

/** A conversation, and its latest run as the caller found it. */
export interface Rerun extends Pick<Conversation, "id" | "mailboxId" | "runId"> {
  marks?: Pick<RunState, "askFirst" | "resumed">;
}

const AT_ONCE = 25;

/** Runs conversations again on their mailbox's published flow, except those that have moved on since. Returns how many. */
export async function rerun(store: Store, wanted: Rerun[], portsFor: PortsFor): Promise<number> {
  let done = 0;
  for (const [mailboxId, all] of Map.groupBy(wanted, (one) => one.mailboxId)) {
    for (let from = 0; from < all.length; from += AT_ONCE) {
      const some = all.slice(from, from + AT_ONCE);
      done += await store.transaction(() => rerunSome(store, mailboxId, some, portsFor), mailboxId);
    }
  }
  return done;
}

async function rerunSome(store: Store, mailboxId: string, some: Rerun[], portsFor: PortsFor): Promise<number> {
  const mailbox = await mailboxById(store, mailboxId);
  const version = await publishedVersion(store, mailbox.flowId);
  if (!version) return 0;
  const ids = some.map(({ id }) => id);
  const [current, touched] = [await conversationsById(store, ids), await workedOn(store, ids)];
  let done = 0;
  for (const { id, runId, marks = {} } of some) {
    const conversation = current.get(id);
    if (!conversation || conversation.runId !== runId || touched.has(id)) continue;
    if (!["approval", "waiting", "person"].includes(conversation.place)) continue;
    if (await runAgain(store, { mailbox, conversation, portsFor }, version, marks)) done++;
  }
  return done;
}

async function runAgain(
  store: Store,
  about: { mailbox: Mailbox; conversation: Conversation; portsFor: PortsFor },
  version: Version,
  marks: NonNullable<Rerun["marks"]>,
): Promise<boolean> {
  const { mailbox, conversation, portsFor } = about;
  const run = conversation.runId ? await runById(store, conversation.runId) : undefined;
  const latestId = conversation.unanswered.at(-1);
  if (run?.status === "waiting" && run.halt.type === "wait") return carryWaitOver(store, run, version);
  if (run && (!latestId || latestId === run.messageId)) return redoUnlessAnswered(store, run, marks, portsFor);

  const latest = await findMail(store, latestId);
  if (!latest) return false;
  const runId = newId();
  await applyEvent(store, conversation, { type: "run-started", runId, messageId: latest.id });
  const state = { ...startState(version.flow), ...marks };
  await commitMoves(store, mailbox, [await beginRun(store, { ...about, latest }, version, runId, state)]);
  return true;
}

async function redoUnlessAnswered(store: Store, run: Run, marks: Rerun["marks"], portsFor: PortsFor) {
  const { trace } = run.state;
  // What was looked up may be out of date by now; what a model said about the mail is not paid for twice.
  const sinceLastWait = trace.findLastIndex(({ kind }) => stepKind(kind)?.waits) + 1;
  const lookedUp = trace.findIndex(({ kind }, at) => at >= sinceLastWait && stepKind(kind)?.readsOutside);
  const position = lookedUp < 0 ? trace.length - 1 : lookedUp;
  for (const from of new Set([position, trace.length - 1])) {
    try {
      await redoFrom(store, { runId: run.id, position: from, marks: marks ?? {} }, portsFor);
      return true;
    } catch (error) {
      if (!isSortroomError(error) || error.kind !== "conflict") throw error;
    }
  }
  return false;
}

/** The timer goes on, and what follows it comes from the published version. */
async function carryWaitOver(store: Store, run: Run, { id: flowVersionId, flowId, flow }: Version) {
  const { halt, state } = run;
  const outcomes = flow.steps.get(state.trace.at(-1)?.step ?? "")?.exits.map(({ outcome }) => outcome) ?? [];
  if (halt.type === "wait" && [halt.onTime, halt.onAnswer ?? halt.onTime].every((one) => outcomes.includes(one))) {
    await store.db.update(runs).set({ flowId, flowVersionId, rolledBack: false }).where(eq(runs.id, run.id));
  } else {
    await endRun(store, run);
    await applyEvent(store, run, { type: "handed-over", reason: STEP_GONE });
  }
  return true;
}

const STEP_GONE: Problem = {
  code: "step-gone",
  message: "It was waiting at a step that the published flow no longer has.",
  remedy: "Write a follow-up yourself, or close it.",
};
