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
  /^(?:[\s:.=*_…]|\([^()]{1,30}\)|\/ ?\p{L}[\p{L} ]{0,30}(?=:|$)|(?:je|činí|cini|is|of|on|by|do|dne|v|in)(?!\p{L}))*/iu;
const ONLY_CURRENCY = new RegExp(`^${CURRENCY}[\\s:]*$`, "iu");
const BILINGUAL = /^\/ ?\p{L}[\p{L} ]{0,30}?(?= \d)/u;
const LINES_BELOW = 3;
/** More than any value takes. It keeps a long line of labels quick. */
const REACH = 200;

/**
 * Every value that stands after the label or under it. An empty string stands for one that should be there and cannot
 * be read, so that no lesser label is asked in its place.
 */
export function valuesBy(label: Label, lines: Lines, leading: Leading): string[] {
  return lines.flatMap((cells, row) =>
    cells.flatMap((cell, column) =>
      [...foldInPlace(cell.text).matchAll(label.words)].flatMap(({ 0: words, index }) => {
        const rest = after(cell.text.slice(index + words.length, index + words.length + REACH));
        const next = cells.slice(column + 1, column + 4).map(({ text }) => text);
        if (rest && !ONLY_CURRENCY.test(rest)) return leading([rest, ...next].join("  ")) ?? [];
        const currency = rest.replace(/[\s:]+$/, "") || /\((\p{L}{2,3}|[€$£])\)/u.exec(cell.text)?.[1];
        const beside = after(next.join("  "));
        const under = label.besideOnly ? undefined : cellUnder(cell, lines.slice(row + 1, row + 1 + LINES_BELOW));
        const read = (text = "") => (currency ? leading(`${currency} ${text}`) : undefined) ?? leading(text) ?? [];
        const values = [read(beside), read(under?.text)].flat();
        return values.length === 0 && index === 0 && !label.besideOnly && /^[^\p{L}]*\d/u.test(beside) ? "" : values;
      }),
    ),
  );
}

const after = (text: string) => text.trimStart().replace(BILINGUAL, "").replace(BETWEEN, "");

/** One letter for each, so that a place in it is a place in the text. */
function foldInPlace(text: string): string {
  return text.replace(/[^ -@[-~]/g, (letter) => fold(letter)[0] ?? " ");
}

function cellUnder({ from, to }: Cell, below: Lines): Cell | undefined {
  const overlap = (cell: Cell) => Math.min(to, cell.to) - Math.max(from, cell.from);
  const line = below.find((cells) => cells.some((cell) => overlap(cell) > 0));
  return line?.reduce((best, cell) => (overlap(cell) > overlap(best) ? cell : best));
}
