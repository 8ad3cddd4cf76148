import { isDeepStrictEqual } from "node:util";
import { and, eq, gte, inArray, lt, type SQLWrapper } from "drizzle-orm";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { wakeSenders } from "#core/outbox/wake.ts";
import { scheduleRuns, updateRun } from "#core/runs/moves.ts";
import { shortHash } from "#platform/base/hash.ts";
import { SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvents, idOf, type Target } from "./apply.ts";
import { conversationsById, runsById } from "./rows.ts";
import { messages, undoRecords } from "./schema.ts";

export const UNDOABLE_FOR = 15 * SECOND;

type UndoRecord = typeof undoRecords.$inferSelect;

/** Carries out a decision that changes a conversation, its drafts and its run, and records what they were before. */
export function undoably<Result>(
  store: Store,
  target: Target,
  by: Author,
  decide: () => Promise<Result>,
): Promise<Result> {
  return store.transaction(async () => {
    await store.db.delete(undoRecords).where(lt(undoRecords.expiresAt, Date.now()));
    return undoablyAll(store, [target], by, decide, { bulkId: null, expiresAt: Date.now() + UNDOABLE_FOR });
  }, target.mailboxId);
}

/** The same for several conversations. Call it under their mailbox's lock. */
export async function undoablyAll<Result>(
  store: Store,
  targets: Target[],
  by: Author,
  decide: () => Promise<Result>,
  kept: Pick<UndoRecord, "bulkId" | "expiresAt">,
): Promise<Result> {
  const ids = targets.map(idOf);
  const earlier = await statesOf(store, ids, by);
  const result = await decide();
  const records = [...(await statesOf(store, ids, by))].map(([conversationId, later]) => {
    const before: Record<string, object> = {};
    for (const row of earlier.get(conversationId)?.rows ?? []) {
      const now: Record<string, unknown> = later.rows.find(({ id }) => id === row.id) ?? {};
      const changed = Object.entries(row).filter(([column, value]) => !isDeepStrictEqual(value, now[column]));
      if (changed.length > 0) before[row.id] = Object.fromEntries(changed);
    }
    return { ...kept, conversationId, after: later.hash, before };
  });
  await store.db.delete(undoRecords).where(among(undoRecords.conversationId, ids));
  await store.insertAll(undoRecords, records);
  return result;
}

/** Takes back somebody's latest decision, or only one about `draftId`. False if anything has happened since. */
export function undoLatest(store: Store, target: Target, by: Author, draftId?: string): Promise<boolean> {
  const wanted = ({ before }: UndoRecord) => !draftId || draftId in before;
  return store.transaction(async () => (await undoAll(store, [idOf(target)], by, wanted)) > 0, target.mailboxId);
}

/** The same for several conversations, under their mailbox's lock. Returns how many were taken back. */
export async function undoAll(store: Store, ids: string[], by: Author, wanted: (record: UndoRecord) => boolean) {
  const undone = await withdrawRecords(store, ids, by, wanted);
  for (const { before, run, ownDrafts } of undone) {
    for (const draft of ownDrafts) {
      const was = before[draft.id];
      if (!was) continue;
      const restored = await store.db.update(drafts).set(was).where(eq(drafts.id, draft.id)).returning();
      if (restored[0]?.status === "approved") await wakeSenders(store, restored);
    }
    if (run && before[run.id]) {
      // Its job may have come and gone meanwhile, or may still be at work. A new turn settles both.
      const revived = { ...run, ...before[run.id], turn: run.turn + 1 };
      await updateRun(store, revived);
      await scheduleRuns(store, [revived]);
    }
  }
  await applyEvents(
    store,
    undone.map(({ conversation, before }) => [conversation, { type: "undone", before: before[conversation.id] ?? {} }]),
  );
  return undone.length;
}

/** Removes and returns the records of that author's decisions after which nothing has happened. */
export async function withdrawRecords(
  store: Store,
  ids: string[],
  by: Author,
  wanted: (record: UndoRecord) => boolean,
) {
  const records = await store.db.select().from(undoRecords).where(among(undoRecords.conversationId, ids));
  const states = await statesOf(store, ids, by);
  const standing = records.flatMap((record) => {
    const state = states.get(record.conversationId);
    const stands = state?.hash === record.after && record.expiresAt >= Date.now() && wanted(record);
    return stands ? { ...state, before: record.before } : [];
  });
  await store.db.delete(undoRecords).where(
    among(
      undoRecords.conversationId,
      standing.map(({ conversation }) => conversation),
    ),
  );
  return standing;
}

/** For whatever stops replies but passes over withdrawn ones, such as a block: an undo would bring those back. */
export async function ruleOutUndo(store: Store, conversationIds: SQLWrapper): Promise<void> {
  await store.db.delete(undoRecords).where(inArray(undoRecords.conversationId, conversationIds));
}

/** Until when the latest decision about a draft can be taken back, if it still can. */
export async function undoableUntil(store: Store, { id, conversationId }: Draft): Promise<number | undefined> {
  const [record] = await store.db
    .select()
    .from(undoRecords)
    .where(and(eq(undoRecords.conversationId, conversationId), gte(undoRecords.expiresAt, Date.now())));
  return record?.before[id] && record.expiresAt;
}

/** The hash covers the mail too, as a colleague's reply changes nothing else in a closed conversation. */
async function statesOf(store: Store, ids: string[], by: Author) {
  const all = [...(await conversationsById(store, ids)).values()];
  const runs = await runsById(
    store,
    all.flatMap(({ runId }) => runId ?? []),
  );
  const allDrafts = await store.db.select().from(drafts).where(among(drafts.conversationId, ids));
  const mails = await store.db
    .select({ id: messages.conversationId })
    .from(messages)
    .where(among(messages.conversationId, ids));
  return new Map(
    all.map((conversation) => {
      const run = runs.get(conversation.runId ?? "");
      const ownDrafts = allDrafts
        .filter((draft) => draft.conversationId === conversation.id)
        .sort((a, b) => (a.id < b.id ? -1 : 1));
      const rows = [conversation, ...ownDrafts, ...(run ? [run] : [])];
      const hash = shortHash(JSON.stringify([by.id, mails.filter(({ id }) => id === conversation.id).length, rows]));
      return [conversation.id, { conversation, rows, run, ownDrafts, hash }];
    }),
  );
}
