import { fold } from "#platform/base/text.ts";

/** Private-use characters fence a variable's place in a text. They are taken out of the text first. */
export const FENCES = /[\uE000\uE001]/g;
export const slot = (expression: string) => `\uE000${expression}\uE001`;
export const SLOT = /\uE000([^\uE001]*)\uE001/g;
export const isSlot = (token: string) => token.startsWith("\uE000");

export interface Sentence {
  text: string;
  /** The space or line breaks before it. */
  before: string;
  /** Slots, words, numbers and links, as written. */
  tokens: string[];
  /** The same, folded. */
  words: Set<string>;
  part: "greeting" | "body" | "closing";
}

const TOKEN = /\uE000[^\uE001]*\uE001|[\p{L}\p{N}]+(?:[@./:_-]+[\p{L}\p{N}]+)*/gu;
/** A line this long that ends in mid-sentence was wrapped by a mail program. */
const WRAPPED = /(?<=[^\n]{55}[^.!?:\n])\n(?=[\p{L}\p{N}\uE000])/gu;
const SHORT_LINE = 6;

export function sentencesOf(text: string): Sentence[] {
  const tidy = text
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  const pieces = tidy.replace(WRAPPED, " ").split(/(\n+|(?<=[.!?]) (?=[\p{Lu}\uE000]))/u);
  const sentences = pieces.flatMap((piece, at): Sentence[] => {
    const tokens = at % 2 === 0 ? piece.match(TOKEN) : null;
    const before = (pieces[at - 1] ?? "").slice(0, 2);
    return tokens ? [{ text: piece, before, tokens, words: new Set(tokens.map(fold)), part: "body" }] : [];
  });
  const [first, second] = sentences;
  const short = ({ tokens }: Sentence) => tokens.length <= SHORT_LINE;
  if (first && second?.before.includes("\n") && short(first) && !/[.?]$/.test(first.text)) first.part = "greeting";
  // The closing is the last paragraph of short lines that are no sentences.
  for (const sentence of sentences.slice(1).reverse()) {
    if (!short(sentence) || !sentence.before.includes("\n") || /\p{Ll}{3}[.?]$|: /u.test(sentence.text)) break;
    sentence.part = "closing";
  }
  return sentences;
}

/** Each variable becomes a slot that holds its name. */
export function sentencesOfTemplate(template: string): Sentence[] {
  return sentencesOf(template.replace(/\{%.*?%\}/gs, "").replace(/\{\{\s*([\p{L}\p{N}_.]*).*?\}\}/gsu, slot("$1")));
}

/** The words and pairs of words in the body. Numbers and variables all count as one word. */
export function gistOf(sentences: Sentence[]): Set<string> {
  const words = sentences
    .flatMap(({ part, tokens }) => (part === "body" ? tokens : []))
    .map((token) => (isSlot(token) || /\d/.test(token) ? "#" : fold(token)));
  return new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
}

/** Dice's coefficient: 0 with nothing in common, 1 when equal. */
export function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}

export function commonest<Item>(items: Item[], keyOf: (item: Item) => unknown = (item) => item): Item[] {
  return [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
