import { and, eq, inArray } from "drizzle-orm";
import { applyEvent, type Target } from "#core/conversations/apply.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import { conversationById, latestRunOf, runById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { type Draft, drafts, UNSENT } from "#core/outbox/schema.ts";
import { leavesOpen } from "#engine/decision/explain.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { itemised, leftOpen, passedOver, withSettled } from "#engine/flow/open-requests.ts";
import { haltOf, type RunState } from "#engine/flow/run-state.ts";
import { hasReplied } from "#engine/flow/tasks.ts";
import { conflict, invalid, type SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { endRun, isLive, updateRun } from "./moves.ts";
import type { Run } from "./schema.ts";

/** Settles open requests of a conversation's latest run, or opens settled ones again. */
export async function settleRequests(store: Store, runId: string, places: number[], settled: boolean): Promise<void> {
  const { mailboxId } = await runById(store, runId);
  await store.transaction(async () => {
    const run = await runById(store, runId);
    const conversation = await conversationById(store, run.conversationId);
    if (conversation.runId !== runId) throw runReplaced();
    requireSettleable(run, places);
    // Closing the mail, or answering it from another program, settled the others without marking them.
    const others = isOwed(conversation, run) ? [] : settleable(run);
    await changeRequests(store, conversation, run, withSettled(withSettled(run.state, others, true), places, settled));
  }, mailboxId);
}

/** Stores a person's change to a run's requests. An answered mail is then in view exactly if something is left. */
export async function changeRequests(store: Store, conversation: Conversation, before: Run, state: RunState) {
  const run = await storeState(store, before, state);
  const open = leftOpen(state);
  const waiting = and(eq(drafts.runId, run.id), eq(drafts.kind, "reply"), inArray(drafts.status, UNSENT));
  for (const { id, notes } of await store.db.select().from(drafts).where(waiting)) {
    const warnings = [...(open ? [open] : []), ...(notes.warnings ?? []).filter((one) => !leavesOpen(one))];
    await store.db
      .update(drafts)
      .set({ notes: { ...notes, warnings } })
      .where(eq(drafts.id, id));
  }
  if (conversation.unanswered.length > 0) return applyEvent(store, run, { type: "run-moved" });
  // No reminder goes out while a person has the mail.
  if (open && run.halt.type === "wait") await endRun(store, run);
  const reason = open ?? (hasReplied(state) && run.status === "person" ? state.problem : undefined);
  await applyEvent(store, run, { type: "requests-changed", reason: reason ?? null });
}

/**
 * Settles what the approvers of these sent drafts said that they answer, and gives the events that keep the rest in
 * view. Call it before their conversations hear that they are answered.
 */
export async function afterReplies(store: Store, sent: Draft[]): Promise<[Target, ConversationEvent][]> {
  const events: [Target, ConversationEvent][] = [];
  for (const draft of sent) {
    // What goes by itself leaves nothing open.
    if (draft.kind !== "reply" || draft.automatic) continue;
    const { settles = [] } = draft.notes;
    const run = await runAnsweredBy(store, draft);
    if (!run) continue;
    const { state } = settles.length > 0 ? await storeState(store, run, withSettled(run.state, settles, true)) : run;
    const reason = leftOpen(state) ?? (draft.runId ? passedOver(state) : undefined);
    if (reason) events.push([draft, { type: "handed-over", reason }]);
  }
  return events;
}

/** Refuses an approval that claims to answer what is not open. */
export async function requireAnswerable(store: Store, draft: Draft, places: number[]): Promise<void> {
  if (places.length > 0)
    requireSettleable(draft.kind === "reply" ? await runAnsweredBy(store, draft) : undefined, places);
}

async function runAnsweredBy(store: Store, { conversationId, answers }: Draft): Promise<Run | undefined> {
  const conversation = await conversationById(store, conversationId);
  const run = await latestRunOf(store, conversation);
  return run?.messageId === answers && isOwed(conversation, run) ? run : undefined;
}

/** Whether the run's mail still waits for something from us. After an acknowledgement it no longer counts as unanswered. */
export function isOwed({ unanswered, handOver }: Conversation, run: Run): boolean {
  return unanswered.includes(run.messageId) || handOver !== null || (isLive(run) && run.halt.type !== "wait");
}

function settleable(run: Run | undefined): number[] {
  const requests = (run && itemised(run.state)?.requests) ?? [];
  return requests.flatMap(({ status }, place) => (status === "open" || status === "settled" ? place : []));
}

function requireSettleable(run: Run | undefined, places: number[]): void {
  const known = settleable(run);
  if (places.every((place) => known.includes(place))) return;
  throw invalid(
    "request-not-open",
    "That is not one of the requests that were left open.",
    "Read the conversation again. To settle a whole mail, close it.",
  );
}

/** The turn stays, so that work under way still counts. It goes on from the stored state. */
async function storeState(store: Store, before: Run, state: RunState): Promise<Run> {
  const ended = (state.value === "done" || state.value === "person") && { status: state.value, halt: haltOf(state) };
  const run: Run = { ...before, ...ended, route: decisionOf(state)?.route ?? null, state };
  await updateRun(store, run);
  return run;
}

export function runReplaced(): SortroomError {
  return conflict("run-replaced", "The conversation has moved on since that run.", "Open it again.");
}
