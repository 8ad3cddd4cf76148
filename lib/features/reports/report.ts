import { and, gte } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { RUNGS, type Rung } from "#engine/steps/step.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { addCounts, addTopicCounts, type CountName, DOLLAR, dayOf, replyTimes, type Spending } from "./counts.ts";
import { type Counts, dailyCounts, type TopicCounts } from "./schema.ts";

export type Report = Awaited<ReturnType<typeof reportOn>>;

/** The last `days` days up to today, in all and in periods of `periodDays`. The first period may be shorter. */
export async function reportOn(store: Store, boxes: Mailbox[], days: number, periodDays: number) {
  const { from, to, daysBack } = lastDays(boxes, days);
  const periods = Array.from({ length: Math.ceil(days / periodDays) }, (_, age) => ({
    from: daysBack((age + 1) * periodDays - 1),
    counts: {},
  }));
  const rows = await store.db
    .select({ day: dailyCounts.day, counts: dailyCounts.counts })
    .from(dailyCounts)
    .where(daysSince(from, boxes));
  for (const { day, counts } of rows) {
    const age = Math.max(0, Date.parse(to) - Date.parse(day)) / DAY;
    addCounts(periods[Math.floor(age / periodDays)]?.counts ?? {}, counts);
  }
  const total = periods.reduce<Counts>((sum, { counts }) => addCounts(sum, counts), {});
  const callPrice = priceOfACall(total);
  return {
    from,
    to,
    periodDays,
    /** What each avoided call is taken to save, in US dollars. Null when no call had a known price. */
    callPrice,
    total: figuresOf(total, callPrice),
    categories: categoriesOf(total),
    periods: periods.reverse().map(({ from, counts }) => ({ from, ...figuresOf(counts, callPrice) })),
  };
}

/** What each topic's mail of the last `days` days adds up to. */
export async function topicSums(store: Store, boxes: Mailbox[], days: number) {
  const { from, to } = lastDays(boxes, days);
  const rows = await store.db.select({ topics: dailyCounts.topics }).from(dailyCounts).where(daysSince(from, boxes));
  return { from, to, sums: rows.reduce<TopicCounts>((sum, { topics }) => addTopicCounts(sum, topics), {}) };
}

export function lastDays(boxes: Mailbox[], days: number) {
  const todays = boxes.map(({ settings }) => dayOf(Date.now(), settings.timeZone));
  const to = todays.sort().at(-1) ?? dayOf(Date.now(), "UTC");
  const daysBack = (count: number) => dayOf(Date.parse(to) - Math.min(count, days - 1) * DAY, "UTC");
  return { from: daysBack(days), to, daysBack };
}

export function daysSince(from: string, boxes: Mailbox[]) {
  const ids = boxes.map(({ id }) => id);
  return and(among(dailyCounts.mailboxId, ids), gte(dailyCounts.day, from));
}

function priceOfACall({ sortCalls, sortCost = 0, pricedCalls, cost = 0 }: Counts): number | null {
  if (sortCalls) return sortCost / sortCalls / DOLLAR;
  return pricedCalls ? cost / pricedCalls / DOLLAR : null;
}

function figuresOf(counts: Counts, callPrice: number | null) {
  const count = (name: CountName) => counts[name] ?? 0;
  return {
    ...spendingOf(count),
    rungs: Object.fromEntries(RUNGS.map((rung) => [rung, count(`rung:${rung}`)])) as Record<Rung, number>,
    avoidedCalls: count("avoided"),
    saved: callPrice === null ? null : callPrice * count("avoided"),
    sent: count("sent"),
    automatic: count("automatic"),
    bounced: count("bounced"),
    reopened: count("reopened"),
    unedited: count("unedited"),
    edited: count("edited"),
    rejected: count("rejected"),
    firstReply: replyTimes(counts),
  };
}

export function spendingOf(count: (name: Spending) => number) {
  const knownCost = count("cost") / DOLLAR;
  return {
    mails: count("mails"),
    calls: count("calls"),
    /** In US dollars. Null when any call's price is unknown; `knownCost` is then a lower bound. */
    cost: count("unpriced") > 0 ? null : knownCost,
    knownCost,
    unpricedMails: count("unpriced"),
  };
}

function categoriesOf(counts: Counts) {
  const prefix = "category:mails:";
  return Object.keys(counts)
    .flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
    .map((name) => ({ category: name || null, ...spendingOf((field) => counts[`category:${field}:${name}`] ?? 0) }))
    .sort((a, b) => b.mails - a.mails);
}
