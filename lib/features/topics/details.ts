import { fold, wordsOf } from "#platform/base/text.ts";
import { type Masked, UNFILLABLE } from "./masking.ts";
import { isSlot, likeness, type Sentence, slot } from "./sentences.ts";

/** Nothing gets into a template, a name or a description unless this many different correspondents have it in common. */
export const FEWEST_SHARING = 3;

/** The likeness from which two sentences stand for each other. */
const ALIKE = 0.6;
const CONSTANT = 0.9;

export interface Use {
  reply: Masked;
  sentence: Sentence;
}

/** In each reply, the sentence that stands for this one, if any does. */
export function usesOf({ words, part }: Sentence, replies: Masked[]): Use[] {
  const score = (other: Sentence) => (part === "greeting" && other.part === part ? 1 : likeness(words, other.words));
  return replies.flatMap((reply) => {
    const [sentence] = reply.sentences.filter((other) => score(other) >= ALIKE).sort((a, b) => score(b) - score(a));
    return sentence ? { reply, sentence } : [];
  });
}

/** Even in a sentence that many were sent, a word can belong to them and not to the answer. */
export function hasDetail(sentence: Sentence, uses: Use[]): boolean {
  const same = uses.filter((use) => use.sentence.text === sentence.text);
  return sentence.tokens.some((token, position) => {
    if (token === slot(UNFILLABLE)) return true;
    if (isSlot(token)) return false;
    const word = fold(token);
    const having = uses.filter((use) => use.sentence.words.has(word));
    const share = (some: Use[], field: "identity" | "written") =>
      some.filter(({ reply }) => wordsOf(token).every((part) => reply[field].has(part))).length / (some.length || 1);
    const stands = standsOut(token, position);
    // Colleagues at one company share its name, its telephone number and its orders.
    if (stands && share(same, "identity") >= 0.5) return true;
    if (/(?:\d\D*){3}/.test(token) && share(same, "written") >= 0.5) return true;
    if (having.length >= uses.length * CONSTANT) return false;
    const lacking = uses.filter((use) => !use.sentence.words.has(word));
    const replaced = lacking.filter((use) => differsOnlyAt(position, sentence, use.sentence, stands));
    if (replaced.length < uses.length * (1 - CONSTANT)) return false;
    const echoed = (field: "identity" | "written") => share(having, field) >= 0.8 && share(replaced, field) <= 0.2;
    return stands || echoed("identity") || echoed("written");
  });
}

/** A number, a link or a name. */
export function standsOut(token: string, position: number): boolean {
  return /[\d@]|[./]\p{L}/u.test(token) || (position > 0 && /^\p{Lu}./u.test(token));
}

/** Whether the other sentence has a word of its own in that place, and is not merely worded without one. */
function differsOnlyAt(position: number, sentence: Sentence, other: Sentence, stands: boolean): boolean {
  if (stands) return other.tokens.some((token, at) => standsOut(token, at) && !sentence.words.has(fold(token)));
  const [before, after] = [sentence.tokens[position - 1], sentence.tokens[position + 1]];
  return other.tokens.some((_, at) => other.tokens[at - 1] === before && other.tokens[at + 1] === after);
}
