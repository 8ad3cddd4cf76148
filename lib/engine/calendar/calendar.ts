import { cached } from "#platform/base/caches.ts";
import { addDays, type Day, momentOf, weekdayOf } from "./days.ts";
import { holidaysOf, placeOfZone } from "./holidays.ts";

/** Times are `HH:MM`. Hours that pass midnight belong to the day on which they begin. */
export interface Hours {
  from: string;
  to: string;
}

export interface BusinessHours extends Hours {
  /** The open days, from Monday, 1, to Sunday, 7. */
  days: number[];
  /** The open days whose hours are not `from` and `to`, or have a break. */
  byDay?: Record<string, Hours[]>;
  /** Whose public holidays count: `CZ`, `DE-BY` or `none`. Unset, those of the time zone's country. */
  holidays?: string;
  /** The owner's own, from the first day to the last. */
  closed?: { from: Day; to: Day; name?: string }[];
}

export interface Schedule {
  timeZone: string;
  businessHours: BusinessHours;
}

export interface Calendar {
  timeZone: string;
  /** False where no country was chosen and the time zone names none. */
  knowsHolidays: boolean;
  /** A public holiday, or a day that the owner has closed. */
  isHoliday(day: Day): boolean;
  /** When it opens and closes on that day, in order. */
  openOn(day: Day): [opens: number, closes: number][];
}

const calendarFor = cached(200, build);

/** Pass a mailbox's settings. Equal settings share one calendar, which remembers the days that it has worked out. */
export function calendarOf({ timeZone, businessHours }: Schedule): Promise<Calendar> {
  return calendarFor({ timeZone, businessHours });
}

export function hoursOn({ days, from, to, byDay }: BusinessHours, weekday: number): Hours[] {
  return days.includes(weekday) ? (byDay?.[weekday] ?? [{ from, to }]) : [];
}

async function build({ timeZone, businessHours }: Schedule): Promise<Calendar> {
  const place = businessHours.holidays || placeOfZone(timeZone);
  const publicHoliday = place && place !== "none" ? await holidaysOf(place) : undefined;
  const closedFrom = (day: Day) =>
    businessHours.closed?.some(({ from, to }) => from <= day && day <= to) ? "00:00" : publicHoliday?.(day)?.from;

  function openings(day: Day): [number, number][] {
    const closed = closedFrom(day);
    const closing = closed ? momentOf(timeZone, day, closed) : Infinity;
    return hoursOn(businessHours, weekdayOf(day))
      .map(({ from, to }): [number, number] => [
        momentOf(timeZone, day, from),
        Math.min(closing, momentOf(timeZone, from < to ? day : addDays(day, 1), to)),
      ])
      .filter(([opens, closes]) => opens < closes)
      .sort(([a], [b]) => a - b);
  }

  return {
    timeZone,
    knowsHolidays: place !== undefined,
    isHoliday: (day) => closedFrom(day) !== undefined,
    openOn: cached(Infinity, openings),
  };
}
