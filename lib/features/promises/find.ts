import type { Calendar } from "#engine/calendar/calendar.ts";
import { type Day, localClock } from "#engine/calendar/days.ts";
import { clip, fold } from "#platform/base/text.ts";
import { daysIn, type NamedDay } from "./read-days.ts";
import * as wording from "./wording.ts";

export interface Found {
  /** The date, exactly as the text words it. */
  words: string;
  /** Its sentence. */
  quote: string;
  day: Day;
}

/** A full stop after a day's number ends nothing, unless a capital follows. */
const SENTENCE_END = /\n|(?<=[.!?])\s{1,9}(?=[\p{Lu}"„“])/u;
const QUOTED = /^ {0,9}>.*|"[^"]{0,500}"|[„“][^„“”]{0,500}[“”]/gm;
/** Longer than this, it is a pasted log or a table. */
const LONGEST_SENTENCE = 1000;

/** What a reply that is written at that moment promises, once for each day. */
export async function findPromises(text: string, at: number, calendar: Calendar): Promise<Found[]> {
  const { casual: english } = await import("chrono-node/en");
  const today = localClock(calendar.timeZone, at).day;
  const found = new Map<Day, Found>();
  let from = 0;
  const own = text.replace(QUOTED, (quoted) => "…".repeat(quoted.length));
  for (const sentence of own.split(SENTENCE_END)) {
    from = own.indexOf(sentence, from);
    if (sentence.length > LONGEST_SENTENCE || sentence.trimEnd().endsWith("?")) continue;
    const plain = folded(sentence);
    if (!wording.COMMITS.test(plain) || wording.REPORTS.test(plain)) continue;
    const written = text.slice(from, from + sentence.length);
    for (const named of daysIn(plain, { today, calendar, english })) {
      const { day, start, end } = named;
      if (day < today || found.has(day) || !isPromised(plain, named)) continue;
      found.set(day, { words: written.slice(start, end), quote: clip(written.trim(), 300), day });
    }
  }
  return [...found.values()];
}

/** Keeps every character in its place. */
function folded(text: string): string {
  return text
    .replace(/\p{L}/gu, (letter) => (fold(letter).length === letter.length ? fold(letter) : letter))
    .replace(/’/g, "'")
    .replace(/\s/g, " ");
}

function isPromised(sentence: string, { start, end, period }: NamedDay): boolean {
  if (wording.NAMES_A_THING.test(sentence.slice(0, start))) return false;
  if (period && wording.STARTS_LATER.test(sentence)) return false;
  const isEnglish = /\b(?:will|shall|the|you|your|we|us|expect|let)\b|'ll/.test(sentence);
  const breaks = [
    ...sentence.matchAll(wording.CLAUSE_BREAK),
    ...(isEnglish ? [] : sentence.matchAll(wording.CZECH_AND)),
  ]
    .map(({ index }) => index)
    .filter((at) => at < start || at >= end)
    .sort((a, b) => a - b);
  const clauses = [0, ...breaks].map((at, place) => sentence.slice(at, breaks[place]));
  const clause = clauses[breaks.filter((at) => at < start).length] ?? "";
  if (wording.PROMISES_NOTHING.test(clause) || wording.IS_CONDITION.test(clause)) return false;
  if (wording.COMMITS.test(clause)) return true;
  // As in "We will look into it and write by Friday", or "Ozveme se, nejpozději v pátek".
  const promising = (other: string) => wording.COMMITS.test(other) && !wording.PROMISES_NOTHING.test(other);
  return wording.CARRIES_ON.test(clause) && !wording.STANDS_ALONE.test(clause) && clauses.some(promising);
}
