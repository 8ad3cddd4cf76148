import { cached } from "#platform/base/caches.ts";
import { DAY } from "#platform/base/time.ts";
import { addDays, type Day } from "./days.ts";

export interface Holiday {
  name: string;
  /** `HH:MM`. A few holidays take only the afternoon. */
  from: string;
}

/** It holds every country, so it loads on first use, and never in a page. */
export async function holidayLibrary() {
  const { default: Holidays } = await import(/* turbopackIgnore: true */ "date-holidays");
  return Holidays;
}

/** The public holidays of a place such as `CZ`, `DE-BY` or `DE-BY-A`, by day. */
export async function holidaysOf(place: string, language?: string): Promise<(day: Day) => Holiday | undefined> {
  const rules = new (await holidayLibrary())(place, { types: ["public"] });
  const years = new Set<number>();
  const holidays = new Map<Day, Holiday>();
  function read(year: number) {
    if (years.has(year)) return;
    years.add(year);
    for (const { date, start, end, name } of rules.getHolidays(year, language)) {
      const days = Math.max(1, Math.round((end.getTime() - start.getTime()) / DAY));
      for (let passed = 0; passed < days; passed++) {
        const day = addDays(date.slice(0, 10), passed);
        if (holidays.get(day)?.from !== "00:00")
          holidays.set(day, { name, from: passed ? "00:00" : date.slice(11, 16) });
      }
    }
  }
  return (day) => {
    const year = Number(day.slice(0, 4));
    // A holiday of several days can begin in December.
    read(year - 1);
    read(year);
    return holidays.get(day);
  };
}

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/** Node 22 has the property, and later versions the method. */
type WithZones = Intl.Locale & { getTimeZones?(): string[] | undefined; timeZones?: string[] };

/** Where a time zone lies. Undefined for one such as UTC. */
export function placeOfZone(timeZone: string): string | undefined {
  const zone = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  // The kingdom as a whole lacks the summer bank holiday, which its parts keep on different days.
  if (zone === "Europe/London") return "GB-ENG";
  return regionWith(zone);
}

const regionWith = cached(
  50,
  (zone: string) =>
    LETTERS.flatMap((first) => LETTERS.map((second): WithZones => new Intl.Locale(`und-${first}${second}`))).find(
      (locale) => (locale.getTimeZones?.() ?? locale.timeZones)?.includes(zone),
    )?.region,
);
