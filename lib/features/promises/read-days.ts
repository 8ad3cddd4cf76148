import type { Chrono } from "chrono-node";
import { addWorkingDays } from "#engine/calendar/business-time.ts";
import type { Calendar } from "#engine/calendar/calendar.ts";
import { addDays, addMonths, type Day, weekdayOf } from "#engine/calendar/days.ts";
import { DATE, parseDate } from "#engine/steps/dates.ts";
import { DAY } from "#platform/base/time.ts";

export interface Reading {
  today: Day;
  calendar: Calendar;
  english: Chrono;
}

export interface NamedDay {
  start: number;
  end: number;
  day: Day;
  /** It is counted, as in "within 3 days". */
  period: boolean;
}

const NUMBERS = [
  "one a an jednoho jeden",
  "two dvou dva",
  "three tri",
  "four ctyr ctyri",
  "five peti pet",
  "six sesti sest",
  "seven sedmi sedm",
  "eight osmi osm",
  "nine deviti devet",
  "ten deseti deset",
].map((names) => names.split(" "));
const LARGER: Record<string, number> = { fourteen: 14, ctrnacti: 14, ctrnact: 14, thirty: 30, triceti: 30 };
const COUNT = String.raw`\d{1,3}|${[...NUMBERS.flat(), ...Object.keys(LARGER)].join("|")}`;
const countOf = (word = "1") => LARGER[word] ?? (Number(word) || NUMBERS.findIndex((all) => all.includes(word)) + 1);

const CZECH_WEEKDAYS = [
  "pondel[ia]|pondelka",
  "utery|uterka",
  "stred[uy]",
  "ctvrt(?:ek|ka|ku)",
  "pat(?:ek|ku)",
  "sobot[uy]",
  "nedel[ei]",
];

const ENGLISH_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const WEEKDAY_BEFORE = new RegExp(String.raw`\b(?:${ENGLISH_WEEKDAY}|${CZECH_WEEKDAYS.join("|")}),? (?:the )?$`);

type Rule = [
  pattern: RegExp,
  read: (found: (string | undefined)[], reading: Reading) => Day | undefined,
  period?: true,
];
const pattern = (source: string) => new RegExp(String.raw`\b(?:${source})\b`, "g");

/** What chrono cannot read: Czech, and whatever depends on the mailbox's calendar. Earlier rules claim their text first. */
const RULES: Rule[] = [
  [
    pattern(
      String.raw`(?:within|in|do|behem|za)(?: the next| pristich| nasledujicich)? (?:(?:(?:${COUNT})(?: ?[-–] ?| to | or | az ))?(${COUNT}) )?((?:working|business|pracovni\w*) )?(?:calendar |kalendarnich )?(days?|dn[uiye]|den|hours?|hodiny?|weeks?|tyd(?:ne|nu|ny|en)|months?|mesic[eu]?)`,
    ),
    ([, count, working, unit = ""], { today, calendar }) => {
      const many = countOf(count);
      if (/^h/.test(unit)) return many < 24 ? today : counted(Math.ceil(many / 24));
      if (/^m/.test(unit)) return addMonths(today, many);
      return /^[wt]/.test(unit) ? addDays(today, 7 * many) : counted(many);
      function counted(days: number) {
        return working ? addWorkingDays(calendar, today, days) : addDays(today, days);
      }
    },
    true,
  ],
  [
    pattern(String.raw`next (?:working|business) day|(?:pristi|nasledujici|dalsi)\w* pracovni\w* d(?:en|ne)`),
    (_, { today, calendar }) => addWorkingDays(calendar, today, 1),
    true,
  ],
  [
    pattern("end of (?:the |this )?(next )?month|konce?m? (?:tohoto )?(pristiho )?mesice"),
    ([, next, pristi], { today }) => addDays(addMonths(`${today.slice(0, 8)}01`, next || pristi ? 2 : 1), -1),
  ],
  [
    pattern(
      String.raw`(pristi\w* (?:tyden )?)?(?:(?:do|ve?) )?(pristi\w* )?(${CZECH_WEEKDAYS.join("|")})( pristiho tydne| pristi tyden)?`,
    ),
    ([, before, within, name = "", after], { today }) => {
      const weekday = CZECH_WEEKDAYS.findIndex((names) => new RegExp(`^(?:${names})$`).test(name)) + 1;
      const ahead = weekday - weekdayOf(today);
      return addDays(today, before || within || after || ahead <= 0 ? ahead + 7 : ahead);
    },
  ],
  [
    pattern(
      String.raw`(?<!day,? (?:of )?(?:this |next )?)(?:end of (?:the |this )?(next )?week|(?:this|(next)) week(?!,? (?:on )?\w+day))|konce?m? (?:tohoto )?(pristiho )?tydne|(?:t(?:ento|omto|ohoto)|(pristi\w*)) tyd(?:en|n[eu])`,
    ),
    ([, ...next], { today, calendar }) => {
      const monday = addDays(today, 8 - weekdayOf(today) + (next.some(Boolean) ? 7 : 0));
      const last = addWorkingDays(calendar, monday, -1);
      return last && last >= today ? last : addDays(monday, -1);
    },
  ],
  [
    pattern(String.raw`(?<=(?:by|on|before) )the (\d\d?)(?:st|nd|rd|th)`),
    ([, number = ""], { today }) =>
      [today, addMonths(today, 1)].map((day) => parseDate(day.slice(0, 8) + number)).find((day) => day && day >= today),
  ],
  [pattern("pozitri|day after tomorrow"), (_, { today }) => addDays(today, 2)],
  [pattern("zitra|zitrka|zitrejsiho dne"), (_, { today }) => addDays(today, 1)],
  [
    pattern("dnes|dneska|dnesniho dne|konce dne|end of (?:the )?day(?! (?:on )?\\w+(?:day|morrow))"),
    (_, { today }) => today,
  ],
];

/** The days that a sentence names. It is in lower case and without accents. */
export function daysIn(sentence: string, reading: Reading): NamedDay[] {
  const named: NamedDay[] = [];
  const claimed: [number, number][] = [];
  function claim(start: number, words: string, day: Day | undefined, period = false) {
    const end = start + words.length;
    if (claimed.some(([from, to]) => from < end && start < to)) return;
    claimed.push([start, end]);
    if (day) named.push({ start, end, day, period });
  }
  // A date with no year may be up to eleven months ahead, or one behind.
  const near = Date.parse(reading.today) + 150 * DAY;
  const leading = reading.calendar.timeZone.startsWith("America/") ? "month" : "day";
  for (const { index, 0: date } of sentence.matchAll(DATE)) {
    const [weekday = ""] = WEEKDAY_BEFORE.exec(sentence.slice(0, index)) ?? [];
    claim(index - weekday.length, weekday + date, parseDate(date, near, leading));
  }
  for (const [words, read, period] of RULES)
    for (const found of sentence.matchAll(words)) claim(found.index, found[0], read([...found], reading), period);
  for (const { index, text, day } of byChrono(sentence, reading)) claim(index, text, day);
  return named.sort((a, b) => a.start - b.start);
}

/** Chrono also reads "now", "sat" and "a second", none of which is a day. */
const ENGLISH_DAY = new RegExp(
  String.raw`\b(?:${ENGLISH_WEEKDAY}|today|tomorrow|tonight|this (?:afternoon|evening))\b(?!')`,
);

function byChrono(sentence: string, { today, english }: Reading) {
  if (!ENGLISH_DAY.test(sentence)) return [];
  // It counts by the machine's clock, so it is given that day's noon there.
  return english
    .parse(sentence, new Date(`${today}T12:00`), { forwardDate: true })
    .flatMap(({ index, text, start, end }) => {
      if (!ENGLISH_DAY.test(sentence.slice(index, index + text.length + 1))) return [];
      const [year, month, day] = (["year", "month", "day"] as const).map((part) => (end ?? start).get(part));
      return { index, text, day: parseDate(`${year}-${month}-${day}`) };
    });
}
