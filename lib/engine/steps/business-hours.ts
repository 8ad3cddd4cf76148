import type { StepContext } from "./step.ts";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const clocks = new Map<string, Intl.DateTimeFormat>();

/** `day` counts from Monday, 1. `time` is `HH:MM`. */
export function localClock(timeZone: string, at: number): { date: string; day: number; time: string } {
  const digits = "2-digit";
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("en", {
      timeZone,
      month: digits,
      day: digits,
      weekday: "short",
      hour: digits,
      minute: digits,
      hourCycle: "h23",
    });
  clocks.set(timeZone, clock);
  const parts = Object.fromEntries(clock.formatToParts(at).map(({ type, value }) => [type, value]));
  return {
    date: `${parts.month}-${parts.day}`,
    day: WEEKDAYS.indexOf(parts.weekday ?? "") + 1,
    time: `${parts.hour}:${parts.minute}`,
  };
}

export function isOpen(
  { timeZone, businessHours }: Pick<StepContext["mailbox"], "timeZone" | "businessHours">,
  at: number,
): boolean {
  const { day, time } = localClock(timeZone, at);
  const { days, from, to } = businessHours;
  if (from < to) return days.includes(day) && time >= from && time < to;
  // Hours that pass midnight belong to the day on which they began.
  return time >= from ? days.includes(day) : time < to && days.includes(day - 1 || 7);
}
