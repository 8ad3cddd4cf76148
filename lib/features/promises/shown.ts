import { conversationsById, mailboxById } from "#core/conversations/rows.ts";
import { isPlayedOut } from "#core/outbox/sample-sender.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { type Calendar, calendarOf } from "#engine/calendar/calendar.ts";
import { daysBetween, localClock } from "#engine/calendar/days.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { findPromises } from "./find.ts";
import { promises } from "./schema.ts";

export const hasGone = (draft: Draft) => draft.status === "sent" || draft.status === "unknown" || isPlayedOut(draft);

/** A forward's covering note is no promise to anybody who waits. */
export const canPromise = ({ kind, status }: Draft) => kind === "reply" && status !== "stale" && status !== "rejected";

export async function calendarFor(store: Store, mailboxId: string): Promise<Calendar> {
  return calendarOf((await mailboxById(store, mailboxId)).settings);
}

/** "Tomorrow" counts from the day on which it left, and until then from today. */
export function promisedIn(draft: Draft, calendar: Calendar) {
  return findPromises(draft.text, draft.sentAt ?? (isPlayedOut(draft) ? draft.createdAt : Date.now()), calendar);
}

/** The promises of these replies: what people decided, and as `offered` the dates still ahead that nobody has decided on. */
export async function promisesOf(store: Store, replies: Draft[]) {
  const stored = await store.db.select().from(promises).where(among(promises.draftId, replies));
  const decisions = Map.groupBy(stored, ({ draftId }) => draftId);
  const all = [];
  for (const [mailboxId, theirs] of Map.groupBy(replies, (draft) => draft.mailboxId)) {
    const calendar = await calendarFor(store, mailboxId);
    const today = localClock(calendar.timeZone, Date.now()).day;
    for (const draft of theirs) {
      const found = await promisedIn(draft, calendar);
      const decided = (decisions.get(draft.id) ?? []).filter(({ words }) => draft.text.includes(words));
      const offered = found
        .filter(({ words, day }) => day >= today && !decided.some((one) => one.words === words))
        .filter(({ day }) => !decided.some((one) => one.status === "open" && one.day === day))
        .map(({ words, day }) => ({ draftId: draft.id, words, day, status: "offered" as const, returnsAt: null }));
      for (const promise of [...decided, ...offered])
        all.push({
          ...promise,
          quote: found.find(({ words }) => words === promise.words)?.quote ?? clip(oneLine(draft.text), 300),
          daysLeft: daysBetween(today, promise.day),
          sent: hasGone(draft),
          conversationId: draft.conversationId,
          mailboxId,
        });
    }
  }
  const conversations = await conversationsById(
    store,
    all.map(({ conversationId }) => conversationId),
  );
  return all
    .map((promise) => {
      const { name = "", address = "", subject = "" } = conversations.get(promise.conversationId) ?? {};
      return { ...promise, name, address, subject };
    })
    .sort((a, b) => a.day.localeCompare(b.day) || a.draftId.localeCompare(b.draftId));
}
