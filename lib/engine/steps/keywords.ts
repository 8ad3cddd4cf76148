import { fold, wordsOf } from "#platform/base/text.ts";

const LETTER = "[\\p{L}\\p{N}]";
const GAP = "[^\\p{L}\\p{N}]+";
/** Scripts written without spaces have no word boundary to look for. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Finds the first of the keywords in folded text: as whole words, or as stems where they end in `*`. */
export function keywordFinder(keywords: string[]): (folded: string) => { keyword: string; at: number } | undefined {
  const finders = keywords.map((keyword) => ({
    keyword,
    start: wordsOf(keyword)[0] ?? "",
    pattern: patternFor(keyword),
  }));
  // The plain searches are many times faster than the patterns, and rule out nearly every mail.
  const anyStart = new RegExp(finders.map(({ start }) => start).join("|"));
  return (folded) => {
    if (!anyStart.test(folded)) return undefined;
    for (const { keyword, start, pattern } of finders) {
      const at = folded.includes(start) ? folded.search(pattern) : -1;
      if (at >= 0) return { keyword, at };
    }
  };
}

function patternFor(keyword: string): RegExp {
  const words = fold(keyword).match(/[\p{L}\p{N}]+\*?/gu) ?? [];
  const phrase = words.map((word) => word.replace("*", `${LETTER}*`)).join(GAP);
  return new RegExp(UNSPACED.test(keyword) ? phrase : `(?<!${LETTER})${phrase}(?!${LETTER})`, "u");
}
