import { eq } from "drizzle-orm";
import { applyEvent, applyEvents, removeEmptied, storeConversations } from "#core/conversations/apply.ts";
import { conversationById, draftsIn, latestRunOf, mailsById, runById } from "#core/conversations/rows.ts";
import {
  type Conversation,
  conversations,
  DERIVED_ROWS_LOCK,
  heldDecisions,
  messages,
  undoRecords,
} from "#core/conversations/schema.ts";
import { UNDOABLE_FOR, undoablyAll, withdrawRecords } from "#core/conversations/undo.ts";
import { isLeaving } from "#core/outbox/sample-sender.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { staleDrafts } from "#core/outbox/stale.ts";
import { endRun, isLive, scheduleRuns, updateRun } from "#core/runs/moves.ts";
import { changeRequests } from "#core/runs/requests.ts";
import type { Run } from "#core/runs/schema.ts";
import { recountSoon } from "#features/reports/recount.ts";
import { uncount } from "#features/reports/roll-up.ts";
import { conflict, type Problem } from "#platform/base/errors.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { type Keys, moveRows, rowsOf } from "./move-rows.ts";

/** What a merge or a split needs to be taken back. */
interface Regrouping {
  /** The conversation that is there both before and after. */
  kept: Conversation;
  merged?: { conversation: Conversation; rows: Keys; linkedFrom: string[] };
  splitOff?: string;
  withdrawn: Withdrawn[];
  /** Runs as they were before they lost the other part's requests. */
  narrowed?: Pick<Run, "id" | "state">[];
}

interface Withdrawn {
  drafts: Pick<Draft, "id" | "status" | "problem">[];
  run?: Pick<Run, "id" | "status">;
}

export type Whole = Awaited<ReturnType<typeof atRest>>;

/** Mail changes its conversation here, so neither new mail nor the reports may be at work on it. */
export function regrouping<Result>(store: Store, mailboxId: string, work: () => Promise<Result>): Promise<Result> {
  return store.transaction(() => store.transaction(work, DERIVED_ROWS_LOCK), mailboxId);
}

/** A conversation with its mail, oldest first. It refuses while anything is leaving, which would settle the wrong mail. */
export async function atRest(store: Store, id: string) {
  const conversation = await conversationById(store, id);
  const own = await draftsIn(store, id);
  const run = await latestRunOf(store, conversation);
  const leaving = own.some(isLeaving);
  const held = await store.db.$count(heldDecisions, eq(heldDecisions.conversationId, id));
  if (leaving || held > 0 || run?.status === "working")
    throw conflict(
      "conversation-busy",
      "The flow is still at work on this mail, or something that was approved has not certainly left.",
      "Try again once that is settled.",
    );
  const rows = await store.db
    .select(columns(messages, "id", "direction", "address", "messageId", "history", "receivedAt"))
    .from(messages)
    .where(eq(messages.conversationId, id))
    .orderBy(messages.receivedAt, messages.id);
  const parsed = await mailsById(
    store,
    rows.map((row) => row.id),
  );
  const mails = rows.flatMap((row) => {
    const mail = parsed.get(row.id)?.mail;
    return mail ? { ...row, mail } : [];
  });
  return { ...conversation, conversation, run, drafts: own, mails };
}

/** Withdraws the unsent reply and ends the run, which were for other mail than the conversation now holds. */
export async function withdraw(store: Store, { id, run, drafts: own }: Whole, why: Problem): Promise<Withdrawn> {
  await staleDrafts(store, id, why, { repliesOnly: true });
  if (run) await endRun(store, run);
  return {
    drafts: own.map(({ id, status, problem }) => ({ id, status, problem })),
    run: run && isLive(run) ? { id: run.id, status: run.status } : undefined,
  };
}

/** Call it last. The undo stands for as long as nothing else happens in the conversations that came of it. */
export async function record(store: Store, done: Regrouping, by: Author): Promise<void> {
  const ids = resultsOf(done);
  const targets = ids.map((conversationId) => ({ mailboxId: done.kept.mailboxId, conversationId }));
  await undoablyAll(store, targets, by, async () => {}, { bulkId: null, expiresAt: Date.now() + UNDOABLE_FOR });
  await store.db
    .update(undoRecords)
    .set({ before: { regrouping: done } })
    .where(among(undoRecords.conversationId, ids));
  for (const id of ids) await recountSoon(store, id);
}

/** Moves all that a conversation holds into another, and removes it. */
export async function emptyInto(store: Store, from: Conversation, into: string) {
  const rows = await rowsOf(store, from.id);
  await moveRows(store, rows, from.id, into);
  const linked = await store.db.select().from(conversations).where(eq(conversations.linkedTo, from.id));
  await applyEvents(
    store,
    linked.map((one) => [one, { type: "linked", to: one.id === into ? null : into }]),
  );
  await uncount(store, from);
  await removeEmptied(store, from);
  return { conversation: from, rows, linkedFrom: linked.map(({ id }) => id) };
}

/**
 * Takes back a merge or a split, if that was the latest decision here. It then says which conversation remains, or
 * false if it is too late.
 */
export async function undoRegrouping(store: Store, mailboxId: string, id: string, by: Author) {
  const recorded = async () => {
    const [found] = await store.db.select().from(undoRecords).where(eq(undoRecords.conversationId, id));
    return found?.before.regrouping as Regrouping | undefined;
  };
  if (!(await recorded())) return undefined;
  return regrouping(store, mailboxId, async () => {
    const done = await recorded();
    if (!done) return false;
    const ids = resultsOf(done);
    const standing = await withdrawRecords(store, ids, by, ({ before }) => "regrouping" in before);
    if (standing.length < ids.length) return false;
    await restore(store, done);
    return done.kept.id;
  });
}

const resultsOf = ({ kept, splitOff }: Regrouping) => (splitOff ? [kept.id, splitOff] : [kept.id]);

async function restore(store: Store, { kept, merged, splitOff, withdrawn, narrowed = [] }: Regrouping) {
  if (splitOff) await emptyInto(store, await conversationById(store, splitOff), kept.id);
  if (merged) {
    const { conversation, rows, linkedFrom } = merged;
    await storeConversations(store, [{ conversation, isNew: true }]);
    await moveRows(store, rows, kept.id, conversation.id);
    const linked = await store.db.select().from(conversations).where(among(conversations.id, linkedFrom));
    await applyEvent(store, linked, { type: "linked", to: conversation.id });
  }
  for (const { id, state } of narrowed) await changeRequests(store, kept, await runById(store, id), state);
  for (const { drafts: earlier, run } of withdrawn) {
    for (const { id, ...was } of earlier) await store.db.update(drafts).set(was).where(eq(drafts.id, id));
    if (!run) continue;
    const ended = await runById(store, run.id);
    const revived = { ...ended, status: run.status, turn: ended.turn + 1 };
    await updateRun(store, revived);
    await scheduleRuns(store, [revived]);
  }
  for (const before of merged ? [kept, merged.conversation] : [kept]) {
    await applyEvent(store, before, { type: "undone", before });
    await recountSoon(store, before.id);
  }
}
