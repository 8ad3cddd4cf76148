import { localClock } from "#engine/calendar/days.ts";
import type { Rung } from "#engine/steps/step.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Counts, TopicCounts } from "./schema.ts";

/** `unpriced` counts the mails with a call whose price is unknown; `cost` is that of the other calls. */
export type Spending = "mails" | "calls" | "cost" | "unpriced";

export type CountName =
  | Spending
  | `rung:${Rung}`
  | `category:${Spending}:${string}`
  /** Sortings by a keyword or the learned rung, and mails that rules settled with neither a sorting nor a call. */
  | "avoided"
  /** The calls with a known price, and those among them that sorted a mail. */
  | "pricedCalls"
  | "sortCalls"
  | "sortCost"
  /** Replies that the server accepted. */
  | "sent"
  | "automatic"
  | "bounced"
  | "reopened"
  /** What people did with a flow's drafts. */
  | "unedited"
  | "edited"
  | "rejected"
  /** A histogram of the time to the first reply. */
  | `reply:${number}`;

/** Costs are whole billionths of a dollar, so that adding and taking away leaves no rounding behind. */
export const DOLLAR = 1e9;

export function addCounts(total: Counts, counts: Counts, sign = 1): Counts {
  for (const name in counts) {
    const sum = (total[name] ?? 0) + sign * (counts[name] ?? 0);
    if (sum === 0) delete total[name];
    else total[name] = sum;
  }
  return total;
}

export function addTopicCounts(total: TopicCounts, topics: TopicCounts | null | undefined, sign = 1): TopicCounts {
  for (const [topic, counts] of Object.entries(topics ?? {})) {
    total[topic] = addCounts(total[topic] ?? {}, counts, sign);
    if (Object.keys(total[topic]).length === 0) delete total[topic];
  }
  return total;
}

/** With eight steps to a doubling, a time is read back within 5%. */
const STEPS = 8;

export function replyTimeName(delay: number): `reply:${number}` {
  return `reply:${Math.round(STEPS * Math.log2(Math.max(delay, SECOND / 10)))}`;
}

/** The times within which half, and nine in ten, of the first replies went. */
export function replyTimes(counts: Counts): { replies: number; median: number | null; p90: number | null } {
  const { count, median, p90 } = percentiles(countsUnder(counts, "reply:"));
  const time = (step: number | null) => (step === null ? null : Math.round(2 ** (step / STEPS)));
  return { replies: count, median: time(median), p90: time(p90) };
}

/** The counts whose names begin so, by the rest of their names. */
export function countsUnder(counts: Counts, prefix: string): [string, number][] {
  return Object.entries(counts).flatMap(([name, count]): [string, number][] =>
    name.startsWith(prefix) ? [[name.slice(prefix.length), count]] : [],
  );
}

/** The values of a histogram that half, and nine in ten, do not pass. */
export function percentiles(histogram: [value: string, count: number][]) {
  const steps = histogram.toSorted(([a], [b]) => Number(a) - Number(b));
  const count = steps.reduce((sum, [, amount]) => sum + amount, 0);
  function within(share: number) {
    let passed = 0;
    for (const [value, amount] of steps) {
      passed += amount;
      if (passed >= count * share) return Number(value);
    }
    return null;
  }
  return { count, median: within(0.5), p90: within(0.9) };
}

export const dayOf = (time: number, timeZone: string) => localClock(timeZone, time).day;
