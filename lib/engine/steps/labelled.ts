import { fold, wordsOf } from "#platform/base/text.ts";
import type { Cell, Lines } from "./cells.ts";
import { CURRENCY } from "./numbers.ts";

/** Words that stand before a value. */
export interface Label {
  /** It sees text in small letters and without accents. */
  words: RegExp;
  /** The same words also head a table's column, so what stands under them is not the value. */
  besideOnly?: true;
}

/** The value that a text begins with, as it is written. */
export type Leading = (text: string) => string | undefined;

/** For words that are safe in a pattern. */
export function labelOf(pattern: string): Label {
  return { words: new RegExp(`(?<![\\p{L}\\d])(?:${pattern.replaceAll(" ", "[^\\p{L}\\d]{1,3}")})(?!\\p{L})`, "gu") };
}

export function ownLabel(typed: string[]): Label {
  return labelOf(typed.map((one) => wordsOf(one).join(" ")).join("|"));
}

/** What may stand between a label and its value: signs, a note in brackets, a translation, and a few small words. */
const BETWEEN =
  /^(?:[\s:.=*_…]|\([^()\d]{1,30}\)|\/ ?\p{L}[\p{L} ]{0,30}(?=:|$)|(?:je|činí|cini|is|of|on|by|do|dne|v|in)(?!\p{L}))*/iu;
const ONLY_CURRENCY = new RegExp(`^${CURRENCY}[\\s:]*$`, "iu");
const BILINGUAL = /^\/ ?\p{L}[\p{L} ]{0,30}?(?= \d)/u;
const NAMED_CURRENCY = new RegExp(`(?<!\\p{L})${CURRENCY}(?!\\p{L})`, "iu");
/** Digits that are no term of payment, such as "14 days". */
const LIKE_A_VALUE = /^\P{L}{0,4}?(?:\p{Lu}{3} ?)?\d(?!\d* \p{Ll})/u;
const LINES_BELOW = 3;
/** These keep a text that is full of labels quick to read. */
const REACH = 200;
const MOST_PLACES = 200;

/**
 * Every value that stands after the label or under it. An empty string stands for one that should be there and cannot
 * be read, so that no lesser label is asked in its place.
 */
export function valuesBy(label: Label, lines: Lines, leading: Leading): string[] {
  const places = lines.flatMap((cells, row) =>
    cells.flatMap((cell, column) =>
      Array.from(foldInPlace(cell.text).matchAll(label.words), ({ 0: words, index }) => {
        return { cells, row, cell, column, start: index, end: index + words.length };
      }),
    ),
  );
  if (places.length > MOST_PLACES) return [""];
  return places.flatMap(({ cells, row, cell, column, start, end }) => {
    const tail = cell.text.slice(end, end + REACH);
    const rest = after(tail);
    const next = cells.slice(column + 1, column + 4).map(({ text }) => text.slice(0, REACH));
    const unread = (text: string) => (start === 0 && !label.besideOnly && LIKE_A_VALUE.test(text) ? "" : []);
    if (rest && !ONLY_CURRENCY.test(rest)) return leading([rest, ...next].join("  ")) ?? unread(rest);
    const currency = NAMED_CURRENCY.exec(tail)?.[0];
    const read = (text: string) => (currency ? leading(`${currency} ${text}`) : undefined) ?? leading(text);
    const beside = after(next.join("  "));
    const [first, second] = label.besideOnly
      ? []
      : textsUnder(cell, lines.slice(row + 1, row + 1 + LINES_BELOW)).map(read);
    // A second value under the first makes it a table's column, of which no row is the one.
    const values = [read(beside), first, first && second].filter((value) => value !== undefined);
    return values.length > 0 ? values : unread(beside);
  });
}

const after = (text: string) => text.trimStart().replace(BILINGUAL, "").replace(BETWEEN, "");

/** One letter for each, so that a place in it is a place in the text. */
function foldInPlace(text: string): string {
  const folded = fold(text);
  return folded.length === text.length ? folded : text.replace(/[^ -@[-~]/g, (letter) => fold(letter)[0] ?? " ");
}

function textsUnder({ from, to }: Cell, below: Lines): string[] {
  const overlap = (cell: Cell) => Math.min(to, cell.to) - Math.max(from, cell.from);
  return below.flatMap((cells) => {
    const [best] = cells.filter((cell) => overlap(cell) > 0).sort((a, b) => overlap(b) - overlap(a));
    return best?.text.slice(0, REACH) ?? [];
  });
}
