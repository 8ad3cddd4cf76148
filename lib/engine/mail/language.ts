import { francAll } from "franc-min";
import { wordsOf } from "#platform/base/text.ts";
import { COMMON_WORDS } from "./common-words.ts";

const SAMPLE_LENGTH = 600;
/** Below this, letter statistics are no better than a guess. */
const MIN_STATISTICS_LENGTH = 80;
/** These scripts name the language even in a short text. */
const TELLING_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]{4}/u;
const MIN_STATISTICS_LEAD = 0.05;
/** The share of a longer text that a language's common words must make up. */
const MIN_COVERAGE = 0.2;
/** Each pattern counts as a word. They see only words in lower case: a name in a signature says nothing about the language. */
const TELLING_LETTERS: Record<string, RegExp[]> = {
  cs: [/[ěřů]/, /[ěřůýťďň]/, /[čšž].*[áéí]|[áéí].*[čšž]/],
  sk: [/[ľĺŕ]/, /[ľĺŕýťďň]/, /[čšž].*[áéí]|[áéí].*[čšž]/],
  pl: [/[ąęłśźż]/, /[ąęłńśźż]/],
  de: [/ß/],
  hu: [/[őű]/, /[őű]|[öü].*[áí]|[áí].*[öü]/],
  hr: [/đ|[čšž].*ć|ć.*[čšž]/],
  ro: [/ă/, /[șț]/],
  pt: [/[ãõ]/],
  ru: [/[ыэё]/],
  uk: [/[іїєґ]/],
};
const VOCABULARIES = Object.entries(COMMON_WORDS).map(([code, words]) => ({
  code,
  words: new Set(wordsOf(words)),
}));

/**
 * The ISO 639-1 code, or null when unsure. Detection libraries take short Czech without accents for Polish, Slovak or
 * Croatian, so common words come first and letter statistics cover the remaining languages.
 */
export function languageOf(text: string): string | null {
  const sample = text
    .slice(0, SAMPLE_LENGTH)
    .normalize()
    .split(/\s+/)
    .filter((word) => !/@|:\/\/|\w\.\w|[a-z-]\d|\d[a-z-]|^\d+\W?$/i.test(word))
    .join(" ");
  const words = wordsOf(sample);
  const [best, second, third] = scoresOf(sample, words);
  if (!best || !second || !third) return null;
  const isLong = sample.length >= MIN_STATISTICS_LENGTH || TELLING_SCRIPT.test(sample);
  const lead = best.score - second.score;
  // One short word proves little, unless it is nearly all there is.
  const covered = best.score >= Math.max(words.length * MIN_COVERAGE, words.length > 4 ? 2 : 1);
  // Czech and Slovak share most words, and a reader of either understands a Czech answer.
  const isCzechOrSlovak = best.code === "cs" && second.code === "sk" && best.score > third.score;
  if (covered && (lead > 0 || isCzechOrSlovak)) return best.code;
  return isLong ? byStatistics(sample) : null;
}

/** Best first; a tie keeps the order of the word lists. */
function scoresOf(sample: string, words: string[]): { code: string; score: number }[] {
  const lowerCase = sample.replace(/\p{Lu}\p{L}*/gu, "");
  return VOCABULARIES.map(({ code, words: known }) => ({
    code,
    score:
      words.filter((word) => known.has(word)).length +
      (TELLING_LETTERS[code] ?? []).filter((letters) => letters.test(lowerCase)).length,
  })).sort((a, b) => b.score - a.score);
}

function byStatistics(sample: string): string | null {
  const [best, second] = francAll(sample);
  if (!best || best[1] - (second?.[1] ?? 0) < MIN_STATISTICS_LEAD) return null;
  // Intl turns franc's three-letter codes into two-letter ones, where those exist.
  const { language } = new Intl.Locale(best[0]);
  return language?.length === 2 ? language : null;
}
