import { type Day, localClock } from "#engine/calendar/days.ts";
import { fold } from "#platform/base/text.ts";

/** English with its abbreviation, then Czech as it follows a day's number; without accents. */
const MONTHS = [
  "january jan ledna leden",
  "february feb unora unor",
  "march mar brezna brezen",
  "april apr dubna duben",
  "may kvetna kveten",
  "june jun cervna cerven",
  "july jul cervence cervenec",
  "august aug srpna srpen",
  "september sep sept zari",
  "october oct rijna rijen",
  "november nov listopadu listopad",
  "december dec prosince prosinec",
].map((names) => names.split(" "));

const WITH_ACCENTS: Record<string, string> = { a: "[aá]", c: "[cč]", e: "[eě]", i: "[ií]", r: "[rř]", u: "[uú]" };
const MONTH = `(?:${MONTHS.flat().join("|")})`.replace(/[aceiru]/g, (letter) => WITH_ACCENTS[letter] ?? letter);
const DAY = "\\d{1,2}(?:st|nd|rd|th|\\.)?";
const YEAR = "(?:\\.?,?\\s(?:19|20)\\d\\d(?!\\d))?";
const FORMS = [
  "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?",
  "\\d{1,2}\\.\\s?\\d{1,2}\\.(?:\\s?(?:19|20)\\d\\d|\\d\\d)?",
  "\\d{1,2}[/-]\\d{1,2}[/-](?:19|20)?\\d\\d",
  `\\d{1,2}[/-]${MONTH}[/-](?:19|20)?\\d\\d`,
  `${DAY}\\s?(?:of )?${MONTH}(?!\\p{L})${YEAR}`,
  `${MONTH}\\.?\\s\\d{1,2}(?:st|nd|rd|th)?(?![\\p{L}\\d])${YEAR}`,
];

export const DATE = new RegExp(`(?<![\\p{L}\\d]|\\d[./-])(?:${FORMS.join("|")})(?!\\d)`, "giu");
const WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|pondělí|úterý|středa|čtvrtek|pátek|sobota|neděle)[.,]? ";
const ONLY_DATE = new RegExp(
  `^(?:${WEEKDAY})?(${FORMS.join("|")})(?:(?:T|,? (?:at |v )?)(\\d{1,2}:\\d\\d.{0,60}))?$`,
  "iu",
);
const partsOf = (text: string) => ONLY_DATE.exec(text.trim().replace(/\s+/g, " ")) ?? [];

const TIME_WITH_OFFSET =
  /^(\d\d?):(\d\d)(:\d\d)?(?:[.,]\d+)? ?([ap]m)? ?(?:(?:GMT|UTC)?([+-]\d\d):?(\d\d)?|Z|GMT|UTC)(?: \(.*\))?$/i;

/** The moment that a value names beyond doubt: a time with its offset, or Unix time in seconds or milliseconds. */
export function momentIn(value: unknown): number | undefined {
  const text = String(value).trim();
  if (/^1\d{9}(?:\d{3})?$/.test(text)) return Number(text.padEnd(13, "0"));
  const [, date = "", time = ""] = partsOf(text);
  const [whole, hour, minute, second = ":00", half, offsetHours = "+00", offsetMinutes = "00"] =
    TIME_WITH_OFFSET.exec(time) ?? [];
  if (!whole) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const clock = `${String(hours).padStart(2, "0")}:${minute}${second}`;
  return Date.parse(`${parseDate(date)}T${clock}${offsetHours}:${offsetMinutes}`) || undefined;
}

/** For putting dates in order, with or without their time of day. One with no offset counts as UTC. */
export function timeToSortBy(text: string): number | undefined {
  const day = parseDate(text);
  return day ? (momentIn(text) ?? momentIn(`${text} UTC`) ?? Date.parse(day)) : undefined;
}

/** The day that a table's cell or a server's value names in that zone. A time with no offset is taken to be local. */
export function dayIn(value: unknown, timeZone: string): Day | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  // Systems write this where they have no date.
  if (String(value).startsWith("1970-01-01")) return undefined;
  const moment = momentIn(value);
  if (moment !== undefined) return localClock(timeZone, moment).day;
  return parseDate(String(value).replace(/^\s*(20\d\d)(\d\d)(\d\d)\s*$/, "$1-$2-$3"));
}

/**
 * Reads a date as people type it. With no year it is the one nearest to `near`. `01/02/2026` means different days in
 * Britain and America, so it is undefined unless `leading` says which comes first.
 */
export function parseDate(text: string, near?: number, leading?: "day" | "month"): Day | undefined {
  const [, date] = partsOf(text);
  if (!date) return undefined;
  const [first = 0, second, third] = date.match(/\d+/g)?.map(Number) ?? [];
  const words = fold(date).match(/[a-z]+/g) ?? [];
  const named = MONTHS.findIndex((names) => words.some((word) => names.includes(word))) + 1;
  if (named) return dayOf(second, named, first, near);
  if (second === undefined) return undefined;
  if (/^\d{4}/.test(date)) return first < 1000 ? undefined : dayOf(first, second, third ?? 0, near);
  if (date.includes(".") || first > 12 || first === second || (leading === "day" && second <= 12))
    return dayOf(third, second, first, near);
  return second > 12 || leading === "month" ? dayOf(third, first, second, near) : undefined;
}

function dayOf(year: number | undefined, month: number, day: number, near: number | undefined): string | undefined {
  const around = (time: number) => [-1, 0, 1].map((offset) => new Date(time).getUTCFullYear() + offset);
  const years = year !== undefined ? [year < 100 ? 2000 + year : year] : near !== undefined ? around(near) : [];
  const distance = (date: Date) => Math.abs(date.getTime() - (near ?? 0));
  const [nearest] = years
    .map((candidate) => new Date(Date.UTC(candidate, month - 1, day)))
    .filter((date) => date.getUTCMonth() === month - 1 && date.getUTCDate() === day)
    .sort((a, b) => distance(a) - distance(b));
  return nearest?.toISOString().slice(0, 10);
}
