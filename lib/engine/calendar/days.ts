import { cached } from "#platform/base/caches.ts";
import { DAY } from "#platform/base/time.ts";

/** A day of the calendar, as `YYYY-MM-DD`. Two of them compare as text. */
export type Day = string;

export function addDays(day: Day, days: number): Day {
  return new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
}

/** The same day of a later month, or that month's last. */
export function addMonths(day: Day, months: number): Day {
  const date = new Date(day);
  const inMonth = (later: number, dayOfMonth: number) =>
    Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later, dayOfMonth);
  return new Date(Math.min(inMonth(months, date.getUTCDate()), inMonth(months + 1, 0))).toISOString().slice(0, 10);
}

export function daysBetween(from: Day, to: Day): number {
  return (Date.parse(to) - Date.parse(from)) / DAY;
}

/** From Monday, 1, to Sunday, 7. */
export function weekdayOf(day: Day): number {
  return new Date(day).getUTCDay() || 7;
}

const clockIn = cached(
  500,
  (timeZone: string) => new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" }),
);

/** What the calendar and the clock show in that zone. `time` is `HH:MM`. */
export function localClock(timeZone: string, at: number): { day: Day; time: string } {
  const [day = "", time = ""] = clockIn(timeZone).format(at).split(" ");
  return { day, time };
}

/** When the clock in that zone shows the time. One that summer time skips falls later, and a repeated one first. */
export function momentOf(timeZone: string, day: Day, time: string): number {
  const asUtc = (clock: { day: Day; time: string }) => Date.parse(`${clock.day}T${clock.time}Z`);
  const wanted = asUtc({ day, time });
  const withOffsetAt = (near: number) => wanted - (asUtc(localClock(timeZone, near)) - near);
  const [before, after] = [withOffsetAt(wanted - DAY), withOffsetAt(wanted + DAY)];
  if (before === after) return before;
  return [before, after].find((at) => asUtc(localClock(timeZone, at)) === wanted) ?? before;
}
