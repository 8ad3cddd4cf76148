import { isDeepStrictEqual } from "node:util";
import { and, eq, gte, inArray, lt, or, type SQLWrapper } from "drizzle-orm";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { wakeSenders } from "#core/outbox/wake.ts";
import { scheduleRuns, updateRun } from "#core/runs/moves.ts";
import { shortHash } from "#platform/base/hash.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent, idOf, type Target } from "./apply.ts";
import { conversationById, runsById } from "./rows.ts";
import { messages, undoRecords } from "./schema.ts";

const UNDOABLE_FOR = 15 * SECOND;

/** Carries out a decision that changes a conversation, its drafts and its run, and records what they were before. */
export function undoably<Result>(
  store: Store,
  target: Target,
  by: Author,
  decide: () => Promise<Result>,
): Promise<Result> {
  return store.transaction(async () => {
    const conversationId = idOf(target);
    const earlier = await stateOf(store, conversationId, by);
    const result = await decide();
    const later = await stateOf(store, conversationId, by);
    const before: Record<string, object> = {};
    for (const row of earlier.rows) {
      const now: Record<string, unknown> = later.rows.find(({ id }) => id === row.id) ?? {};
      const changed = Object.entries(row).filter(([column, value]) => !isDeepStrictEqual(value, now[column]));
      if (changed.length > 0) before[row.id] = Object.fromEntries(changed);
    }
    await store.db
      .delete(undoRecords)
      .where(or(eq(undoRecords.conversationId, conversationId), lt(undoRecords.expiresAt, Date.now())));
    await store.insertAll(undoRecords, [
      { conversationId, expiresAt: Date.now() + UNDOABLE_FOR, after: later.hash, before },
    ]);
    return result;
  }, target.mailboxId);
}

/** Takes back somebody's latest decision, or only one about `draftId`. False if anything has happened since. */
export function undoLatest(store: Store, target: Target, by: Author, draftId?: string): Promise<boolean> {
  return store.transaction(async () => {
    const id = idOf(target);
    const [record] = await store.db.select().from(undoRecords).where(eq(undoRecords.conversationId, id));
    const { hash, run, ownDrafts } = await stateOf(store, id, by);
    if (record?.after !== hash || record.expiresAt < Date.now() || (draftId && !record.before[draftId])) return false;
    for (const draft of ownDrafts) {
      const before = record.before[draft.id];
      if (!before) continue;
      const restored = await store.db.update(drafts).set(before).where(eq(drafts.id, draft.id)).returning();
      if (restored[0]?.status === "approved") await wakeSenders(store, restored);
    }
    if (run && record.before[run.id]) {
      // Its job may have come and gone meanwhile, or may still be at work. A new turn settles both.
      const revived = { ...run, ...record.before[run.id], turn: run.turn + 1 };
      await updateRun(store, revived);
      await scheduleRuns(store, [revived]);
    }
    await applyEvent(store, target, { type: "undone", before: record.before[id] ?? {} });
    return true;
  }, target.mailboxId);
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
async function stateOf(store: Store, id: string, by: Author) {
  const conversation = await conversationById(store, id);
  const [run] = (await runsById(store, conversation.runId ? [conversation.runId] : [])).values();
  const ownDrafts = await store.db.select().from(drafts).where(eq(drafts.conversationId, id)).orderBy(drafts.id);
  const mails = await store.db.select({ id: messages.id }).from(messages).where(eq(messages.conversationId, id));
  const rows = [conversation, ...ownDrafts, ...(run ? [run] : [])];
  return { rows, run, ownDrafts, hash: shortHash(JSON.stringify([by.id, mails.length, rows])) };
}
