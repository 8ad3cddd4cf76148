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
  `${DAY}\\s?(?:of )?${MONTH}(?!\\p{L})${YEAR}`,
  `${MONTH}\\.?\\s\\d{1,2}(?:st|nd|rd|th)?(?![\\p{L}\\d])${YEAR}`,
];

export const DATE = new RegExp(`(?<![\\p{L}\\d]|\\d[./-])(?:${FORMS.join("|")})(?!\\d)`, "giu");
const ONLY_DATE = new RegExp(`^(${FORMS.join("|")})(?:[T ]\\d{1,2}:\\d\\d.{0,20})?$`, "iu");

/**
 * Reads a date as people type it, and returns `YYYY-MM-DD`. With no year it is the one nearest to `near`.
 * `01/02/2026` means different days in Britain and America, so it is undefined.
 */
export function parseDate(text: string, near?: number): string | undefined {
  const date = ONLY_DATE.exec(text.trim())?.[1];
  if (!date) return undefined;
  const [first = 0, second, third] = date.match(/\d+/g)?.map(Number) ?? [];
  const words = fold(date).match(/[a-z]+/g) ?? [];
  const named = MONTHS.findIndex((names) => words.some((word) => names.includes(word))) + 1;
  if (named) return dayOf(second, named, first, near);
  if (second === undefined) return undefined;
  if (first > 31) return dayOf(first, second, third ?? 0, near);
  if (date.includes(".") || first > 12 || first === second) return dayOf(third, second, first, near);
  return second > 12 ? dayOf(third, first, second, near) : undefined;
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
