import { franc } from "franc-min";
import { wordsOf } from "../base/text.ts";
import { COMMON_WORDS } from "./common-words.ts";

const SAMPLE_LENGTH = 600;
/** Below this, letter statistics are no better than a guess. */
const MIN_STATISTICS_LENGTH = 80;
/** The share of a longer text that a language's common words must make up. */
const MIN_COVERAGE = 0.2;
/** Only on words in lower case: a name in a signature says nothing about the language. */
const OWN_LETTERS = Object.entries({ cs: /[ěřů]/, sk: /[ľĺŕ]/, pl: /[ąęłńśźż]/, de: /ß/ });
const VOCABULARIES = Object.entries(COMMON_WORDS).map(([code, words]) => ({
  code,
  words: new Set(words.split(/\s+/)),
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
    .filter((word) => !/[@\d]|:\/\/|^www\./.test(word))
    .join(" ");
  const words = wordsOf(sample);
  const [best, second] = scoresOf(sample, words);
  if (!best || !second) return null;
  const isLong = sample.length >= MIN_STATISTICS_LENGTH;
  const lead = best.score - second.score;
  const covered = best.score >= words.length * MIN_COVERAGE;
  // Czech and Slovak share most words, and a reader of either understands a Czech answer.
  const isCzechOrSlovak = best.code === "cs" && second.code === "sk" && best.score >= Math.min(2, words.length);
  if (best.score > 0 && covered && (lead > 0 || isCzechOrSlovak)) return best.code;
  return isLong ? byStatistics(sample) : null;
}

/** Best first; a tie keeps the order of the word lists. */
function scoresOf(sample: string, words: string[]): { code: string; score: number }[] {
  const lowerCase = sample.replace(/\p{Lu}\p{L}*/gu, "");
  const lettered = OWN_LETTERS.filter(([, letters]) => letters.test(lowerCase)).map(([code]) => code);
  return VOCABULARIES.map(({ code, words: known }) => ({
    code,
    score: words.filter((word) => known.has(word)).length + (lettered.includes(code) ? 2 : 0),
  })).sort((a, b) => b.score - a.score);
}

function byStatistics(sample: string): string | null {
  // Intl turns franc's three-letter codes into two-letter ones, where those exist.
  const { language } = new Intl.Locale(franc(sample));
  return language?.length === 2 ? language : null;
}
