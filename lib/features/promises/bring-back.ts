import { and, eq, isNotNull, isNull, lte } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversationById, findDraft } from "#core/conversations/rows.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import type { Calendar } from "#engine/calendar/calendar.ts";
import { addDays, type Day, localClock, momentOf } from "#engine/calendar/days.ts";
import type { Problem } from "#platform/base/errors.ts";
import { HOUR } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { IS_MADE } from "./made.ts";
import { promises } from "./schema.ts";

const PROMISE_DUE: Problem = {
  code: "promise-due",
  message: "A promise in this conversation is due.",
  remedy: "Do what was promised and mark it as kept, or move it to another day.",
};

const OPEN = eq(promises.status, "open");

/** When the mailbox opens on that day, or on the last open day before it. If that has begun, an hour before it closes. */
export function returnTime(calendar: Calendar, promised: Day, now: number): number {
  const today = localClock(calendar.timeZone, now).day;
  let day = promised;
  while (day > today && calendar.openOn(day).length === 0) day = addDays(day, -1);
  const open = calendar.openOn(day).flat();
  const moments = open.length > 0 ? [Math.min(...open), Math.max(...open) - HOUR] : [];
  return [...moments, momentOf(calendar.timeZone, promised, "00:00")].find((at) => at > now) ?? now;
}

/** Puts each conversation with a promise that has come due before a person, once. */
export async function bringBackDue(store: Store, now = Date.now()): Promise<void> {
  const isDue = and(OPEN, lte(promises.returnsAt, now));
  const due = await store.db
    .selectDistinct({ id: drafts.id, mailboxId: drafts.mailboxId })
    .from(promises)
    .innerJoin(drafts, IS_MADE)
    .where(isDue);
  for (const { id, mailboxId } of due) {
    await store.transaction(async () => {
      const theirs = and(isDue, eq(promises.draftId, id));
      const [still] = await store.db.update(promises).set({ returnsAt: null }).where(theirs).returning();
      const draft = await findDraft(store, id);
      if (!still || !draft) return;
      const { handOver } = await conversationById(store, draft.conversationId);
      await applyEvent(store, draft, { type: "snoozed", until: null });
      await applyEvent(store, draft, { type: "reopened", reason: handOver ?? PROMISE_DUE });
    }, mailboxId);
  }
}

/** A conversation that came back only for its promises leaves again once none is due. */
export async function releaseIfNoneDue(store: Store, draft: Draft): Promise<void> {
  const { id, handOver } = await conversationById(store, draft.conversationId);
  if (handOver?.code !== PROMISE_DUE.code) return;
  const due = await store.db
    .select({ id: drafts.id })
    .from(promises)
    .innerJoin(drafts, IS_MADE)
    .where(and(OPEN, isNull(promises.returnsAt), eq(drafts.conversationId, id)));
  if (due.length === 0) await applyEvent(store, draft, { type: "requests-changed", reason: null });
}

/** The conversations that are still to come back, as a subquery. */
export function awaitingReturn({ db }: Store) {
  return db
    .select({ id: drafts.conversationId })
    .from(promises)
    .innerJoin(drafts, IS_MADE)
    .where(and(OPEN, isNotNull(promises.returnsAt)));
}
