import { fold } from "#platform/base/text.ts";

export interface Word {
  /** The same for two spellings that a mail program could turn into each other. */
  key: string;
  line: number;
  start: number;
  end: number;
}

/** Words that stand in both texts in the same order. */
export interface Run {
  inQuote: number;
  inOriginal: number;
  length: number;
}

/** What programs add when they turn HTML into text: a link's target, a picture's name, a list's numbers. */
const ADDED = String.raw`[<[(](?:https?:|mailto:|tel:|cid:|image:)[^<>[\]]{0,2000}?[>\])]|\[[^\s[\]@]{1,64}@[^\s[\]]{1,255}\]|^\s{0,8}\d\d?[.)](?=\s)`;
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const WORD = new RegExp(
  String.raw`(${ADDED})|(https?://[^\s<>]+)|${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`,
  "gu",
);

/** A shorter run is chance, unless it is all that is left of a line of the original. */
const SHORTEST_RUN = 4;
/** A more common word starts no run, which keeps the search linear. */
const MOST_PLACES = 16;

export function wordsIn(lines: string[]): Word[] {
  return lines.flatMap((text, line) =>
    [...text.matchAll(WORD)].flatMap(({ 0: word, 1: added, 2: link, index }) =>
      // Gateways rewrite links, so any link stands for any other.
      added ? [] : { key: link ? "://" : fold(word), line, start: index, end: index + word.length },
    ),
  );
}

/**
 * Finds the original's words in a quote, however its lines were wrapped. Long runs go first and each word of the
 * original is used once, so an answer that repeats words of the question is not taken for the question.
 */
export function sharedRuns(quote: Word[], original: Word[], alreadyFound: Uint8Array): Run[] {
  const found = alreadyFound.slice();
  const used = new Uint8Array(original.length);
  const isBound = (inside: number, outside: number) =>
    used[outside] === 1 || original[outside]?.line !== original[inside]?.line;
  const accepted: Run[] = [];
  for (const run of longestRuns(quote, original).sort((one, other) => other.length - one.length)) {
    const isFree = (offset: number) => !found[run.inQuote + offset] && !used[run.inOriginal + offset];
    for (let from = 0, to = 0; from < run.length; from = ++to) {
      while (to < run.length && isFree(to)) to++;
      const [inQuote, inOriginal, length] = [run.inQuote + from, run.inOriginal + from, to - from];
      const last = inOriginal + length - 1;
      if (length === 0 || (length < SHORTEST_RUN && !(isBound(inOriginal, inOriginal - 1) && isBound(last, last + 1))))
        continue;
      found.fill(1, inQuote, inQuote + length);
      used.fill(1, inOriginal, inOriginal + length);
      accepted.push({ inQuote, inOriginal, length });
    }
  }
  return accepted;
}

function longestRuns(quote: Word[], original: Word[]): Run[] {
  const places = Map.groupBy(original.keys(), (position) => original[position]?.key);
  const same = (inQuote: number, shift: number) =>
    !!quote[inQuote] && quote[inQuote].key === original[inQuote + shift]?.key;
  const reached = new Map<number, number>();
  const runs: Run[] = [];
  for (const [position, { key }] of quote.entries()) {
    const candidates = places.get(key) ?? [];
    if (candidates.length > MOST_PLACES) continue;
    for (const place of candidates) {
      const shift = place - position;
      if ((reached.get(shift) ?? 0) > position) continue;
      let [from, to] = [position, position];
      while (same(from - 1, shift)) from--;
      while (same(to, shift)) to++;
      reached.set(shift, to);
      runs.push(...withinLines({ inQuote: from, inOriginal: from + shift, length: to - from }, quote, original));
    }
  }
  return runs;
}

/**
 * An answer may begin with the same word as the next question, or end with the last word of the one before. Words that
 * run past a line's end in the original, but stop short of one in both texts, make a run of their own.
 */
function withinLines({ inQuote, inOriginal, length }: Run, quote: Word[], original: Word[]): Run[] {
  const breaksAt = (words: Word[], position: number) => words[position]?.line !== words[position - 1]?.line;
  const breaks = Array.from({ length: length + 1 }, (_, offset) => offset).filter((offset) =>
    breaksAt(original, inOriginal + offset),
  );
  const [first = 0, last = length] = [breaks[0], breaks.at(-1)];
  const from = first < SHORTEST_RUN && !breaksAt(quote, inQuote) ? first : 0;
  const to = length - last < SHORTEST_RUN && !breaksAt(quote, inQuote + length) ? last : length;
  const cuts = [...new Set([0, from, Math.max(from, to), length])];
  return cuts.slice(1).map((end, position) => {
    const start = cuts[position] ?? 0;
    return { inQuote: inQuote + start, inOriginal: inOriginal + start, length: end - start };
  });
}
