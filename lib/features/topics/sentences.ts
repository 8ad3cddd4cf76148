import { COMMON_WORDS } from "#engine/mail/common-words.ts";
import { fold, wordsOf } from "#platform/base/text.ts";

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
const HELLO =
  /^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|dobrý den|ahoj|zdravím|hallo|guten tag|bonjour|hola|здравствуйте)(?!\p{L})/iu;
/** A greeting that shares its line with the first sentence. */
const INLINE_GREETING = new RegExp(`${HELLO.source}(?: (?:\\uE000[^\\uE001]*\\uE001|[^\\s,]+)){0,3}?[,!.](?= )`, "iu");
const COMMON = new Set(Object.values(COMMON_WORDS).flatMap(wordsOf));

export function sentencesOf(text: string): Sentence[] {
  const tidy = text
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  const opening = tidy.split("\n", 1).join();
  const standsAlone = opening.split(" ").length <= SHORT_LINE && /[,!:]$/.test(opening);
  const [hello] = (!standsAlone && INLINE_GREETING.exec(opening)) || [];
  const rest = tidy.slice(hello ? hello.length + 1 : 0).replace(WRAPPED, " ");
  const pieces = [...(hello ? [hello, " "] : []), ...rest.split(/(\n+|(?<=[.!?]) (?=[\p{Lu}\uE000]))/u)];
  const sentences = pieces.flatMap((piece, at): Sentence[] => {
    const tokens = at % 2 === 0 ? piece.match(TOKEN) : null;
    const before = (pieces[at - 1] ?? "").slice(0, 2);
    return tokens ? [{ text: piece, before, tokens, words: new Set(tokens.map(fold)), part: "body" }] : [];
  });
  const [first, second] = sentences;
  const short = ({ tokens }: Sentence) => tokens.length <= SHORT_LINE;
  const alone = first && second?.before.includes("\n") && short(first) && !/[.?]$/.test(first.text);
  if (first && second && (hello || alone)) first.part = "greeting";
  // The closing is the last paragraph of short lines that are no sentences.
  for (const sentence of sentences.slice(first?.part === "greeting" ? 2 : 1).reverse()) {
    if (!short(sentence) || !sentence.before.includes("\n") || /\p{Ll}{3}[.?]$|: /u.test(sentence.text)) break;
    sentence.part = "closing";
  }
  return sentences;
}

export const bodyOf = (sentences: Sentence[]) => sentences.filter(({ part }) => part === "body");

/** Whether a folded word is an everyday one, in any language. */
export const isCommon = (word: string) => COMMON.has(word);

/** Each variable becomes a slot that holds its name. */
export function sentencesOfTemplate(template: string): Sentence[] {
  return sentencesOf(template.replace(/\{%.*?%\}/gs, "").replace(/\{\{\s*([\p{L}\p{N}_.]*).*?\}\}/gsu, slot("$1")));
}

/** The words and pairs of words in the body. Numbers and variables all count as one word. */
export function gistOf(sentences: Sentence[]): Set<string> {
  const words = bodyOf(sentences)
    .flatMap(({ tokens }) => tokens)
    .map((token) => (isSlot(token) || /\d/.test(token) ? "#" : fold(token)));
  return new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
}

/** Dice's coefficient: 0 with nothing in common, 1 when equal. */
export function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
