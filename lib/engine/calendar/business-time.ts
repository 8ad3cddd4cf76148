import { DAY, MINUTE } from "#platform/base/time.ts";
import type { Calendar } from "./calendar.ts";
import { addDays, type Day } from "./days.ts";

/** A mailbox that stays closed for longer counts as never open. */
const LONGEST_CLOSURE = 400;

export function isOpen(calendar: Calendar, at: number): boolean {
  return businessMinutesBetween(calendar, at, at + 1) > 0;
}

/** With fractions. Negative if `to` comes first. */
export function businessMinutesBetween(calendar: Calendar, from: number, to: number): number {
  if (to < from) return -businessMinutesBetween(calendar, to, from);
  let open = 0;
  for (const [opens, closes] of openTimes(calendar, from, to)) open += closes - opens;
  return open / MINUTE;
}

/** When the mailbox has been open for that long since `from`. Undefined if it never opens. */
export function addBusinessMinutes(calendar: Calendar, from: number, minutes: number): number | undefined {
  let left = Math.round(minutes * MINUTE);
  for (const [opens, closes] of openTimes(calendar, from)) {
    if (left <= closes - opens) return opens + left;
    left -= closes - opens;
  }
  return undefined;
}

/** `day` itself never counts. Negative `days` count back. Undefined if the mailbox never opens. */
export function addWorkingDays(calendar: Calendar, day: Day, days: number): Day | undefined {
  let reached = day;
  for (let left = Math.abs(days), closed = 0; left > 0; ) {
    reached = addDays(reached, Math.sign(days));
    closed = calendar.openOn(reached).length > 0 ? 0 : closed + 1;
    if (closed === 0) left--;
    if (closed > LONGEST_CLOSURE) return undefined;
  }
  return reached;
}

/** Those after `from`, up to and including `to`. Negative if `to` comes first. */
export function workingDaysBetween(calendar: Calendar, from: Day, to: Day): number {
  if (to < from) return 0 - workingDaysBetween(calendar, to, from);
  let days = 0;
  for (let day = addDays(from, 1); day <= to; day = addDays(day, 1)) if (calendar.openOn(day).length > 0) days++;
  return days;
}

/** In order, cut to the span, and with no moment twice where a night shift runs into the next day's hours. */
function* openTimes(calendar: Calendar, from: number, to = Infinity): Generator<[number, number]> {
  let reached = from;
  // Days are walked by UTC, with room for any zone and for a night shift, since asking for the local day is slow.
  const last = () => (to === Infinity ? reached + LONGEST_CLOSURE * DAY : to + DAY);
  for (let at = from - 2 * DAY; at <= last(); at += DAY) {
    for (const [opens, closes] of calendar.openOn(new Date(at).toISOString().slice(0, 10))) {
      const [start, end] = [Math.max(opens, reached), Math.min(closes, to)];
      if (start >= end) continue;
      yield [start, end];
      reached = end;
    }
  }
}
