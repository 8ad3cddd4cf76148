import { fold, wordsOf } from "#platform/base/text.ts";
import { type Masked, UNFILLABLE } from "./masking.ts";
import { commonest, isSlot, likeness, type Sentence, SLOT, slot } from "./sentences.ts";

/** No sentence gets into a template unless this many different correspondents were sent it, letter for letter. */
export const FEWEST_SHARING = 5;

const MOST_COMPARED = 40;
/** The likeness from which two sentences stand for each other, and from which they only differ in wording. */
const [ALIKE, REWORDED] = [0.5, 0.7];
const SHARE = { common: 0.6, wording: 0.25, constant: 0.9, kept: 0.7, wholly: 0.4, ownWords: 0.25 };

interface Use {
  reply: Masked;
  sentence: Sentence;
}

/**
 * The template that replies to different correspondents have in common, or undefined if each says something of its
 * own. It follows the most typical reply, and takes each sentence in the wording that most of them had.
 */
export function sharedText<Reply extends Masked>(replies: Reply[]) {
  if (replies.length < FEWEST_SHARING) return undefined;
  const typical = mostTypical(replies);
  const kept: (Sentence & { template: string })[] = [];
  const leftOut: Sentence[] = [];
  for (const sentence of typical.sentences) {
    const uses = replies.flatMap((reply) => counterpart(sentence, reply) ?? []);
    if (uses.length < replies.length * SHARE.common) continue;
    const template = sharedWording(uses) ?? (sentence.part === "greeting" ? plainGreeting(uses) : undefined);
    if (template) {
      if (!kept.some((one) => one.template === template)) kept.push({ ...sentence, template });
    } else if (sentence.part === "body" && saysTheSame(sentence, uses)) leftOut.push(sentence);
  }
  const [keptWords, allWords] = [bodyLength(kept), bodyLength([...kept, ...leftOut])];
  if (keptWords === 0 || keptWords < allWords * SHARE.kept) return undefined;

  const accounted = [...kept, ...leftOut];
  const ownWords = ({ sentences }: Masked) =>
    bodyLength(sentences.filter(({ words }) => !accounted.some((one) => likeness(one.words, words) >= ALIKE)));
  // Where nearly every reply has a sentence of its own, that is the answer, and the rest only courtesy.
  if (replies.filter((reply) => ownWords(reply) === 0).length < Math.max(FEWEST_SHARING, replies.length * SHARE.wholly))
    return undefined;
  const members = replies.filter(
    (reply) =>
      ownWords(reply) <= bodyLength(reply.sentences) * SHARE.ownWords && bodyLength(reply.sentences) >= keptWords / 2,
  );
  return { template: joined(kept, typical.sentences), members, leftOut: leftOut.length };
}

function mostTypical(replies: Masked[]): Masked {
  const sample = replies.slice(0, MOST_COMPARED);
  const scored = sample.map((reply) => ({
    reply,
    score: sample.reduce((sum, { gist }) => sum + likeness(reply.gist, gist), 0),
  }));
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).reply;
}

function counterpart({ words, part }: Sentence, reply: Masked): Use | undefined {
  const score = (other: Sentence) => (part === "greeting" && other.part === part ? 1 : likeness(words, other.words));
  const [sentence] = reply.sentences.filter((other) => score(other) >= ALIKE).sort((a, b) => score(b) - score(a));
  return sentence && { reply, sentence };
}

function sharedWording(uses: Use[]): string | undefined {
  const same = commonest(uses, ({ sentence }) => sentence.text);
  const sentence = same[0]?.sentence;
  if (!sentence || same.length < Math.max(FEWEST_SHARING, uses.length * SHARE.wording)) return undefined;
  if (sentence.tokens.some((token, position) => isDetail(token, position, same, uses))) return undefined;
  return asLiquid(sentence.text, same);
}

/** Even in a sentence that many were sent, a word can belong to them and not to the answer. */
function isDetail(token: string, position: number, same: Use[], uses: Use[]): boolean {
  if (token === slot(UNFILLABLE)) return true;
  const word = fold(token);
  const [having, lacking] = [
    uses.filter(({ sentence }) => sentence.words.has(word)),
    uses.filter(({ sentence }) => !sentence.words.has(word)),
  ];
  const share = (some: Use[], field: "identity" | "written") =>
    some.filter(({ reply }) => wordsOf(token).every((part) => reply[field].has(part))).length / (some.length || 1);
  const constant = having.length >= uses.length * SHARE.constant;
  if (isSlot(token)) return having.length < uses.length * SHARE.common;
  const stands = /[\d@]|[./]\p{L}/u.test(token) || (position > 0 && /^\p{Lu}./u.test(token));
  // Colleagues at one company share its name, its telephone number and its orders.
  if (stands && share(same, "identity") >= 0.5) return true;
  if (/(?:\d\D*){3}/.test(token) && share(same, "written") >= 0.5) return true;
  if (constant) return false;
  const echoed = (field: "identity" | "written") => share(having, field) >= 0.5 && share(lacking, field) <= 0.2;
  return stands || echoed("identity") || echoed("written");
}

/** "Dobrý den, paní Nováková," becomes "Dobrý den,". */
function plainGreeting(uses: Use[]): string | undefined {
  const openings = uses.map(({ reply, sentence }) => {
    const opening = /^\p{L}+(?: \p{Ll}+(?![\p{L}]))?/u.exec(sentence.text)?.[0] ?? "";
    return wordsOf(opening).some((word) => reply.identity.has(word) || word === "dear") ? "" : opening;
  });
  const same = commonest(openings);
  return same[0] && same.length >= Math.max(FEWEST_SHARING, uses.length * SHARE.common) ? `${same[0]},` : undefined;
}

function saysTheSame({ words }: Sentence, uses: Use[]): boolean {
  const plain = (all: Set<string>) => new Set([...all].filter((word) => !/\d/.test(word)));
  return (
    uses.reduce((sum, { sentence }) => sum + likeness(plain(words), plain(sentence.words)), 0) >= uses.length * REWORDED
  );
}

function asLiquid(text: string, same: Use[]): string {
  const aboutARecord = [...text.matchAll(SLOT)].length > 1;
  return text.replace(/\{(?=[{%\uE000])/g, slot('"{"')).replace(SLOT, (_slot, expression: string) => {
    const values = same.flatMap(({ reply }) => reply.filled.get(expression) ?? []);
    const usual = commonest(values, ({ text }) => text);
    // "Postage is paid" is no status, though some orders are "paid".
    const mere = usual.length === same.length && values.filter(({ guessed }) => guessed).length > same.length * 0.2;
    return mere && !aboutARecord ? (usual[0]?.text ?? "") : `{{ ${expression} }}`;
  });
}

/** A sentence takes over the widest break among those dropped before it. */
function joined(kept: (Sentence & { template: string })[], all: Sentence[]): string {
  let [text, gap] = ["", ""];
  for (const { before, tokens } of all) {
    if (before.length > gap.length || (before === "\n" && gap === " ")) gap = before;
    const template = kept.find((one) => one.tokens === tokens)?.template;
    if (template) [text, gap] = [text + (text && gap) + template, ""];
  }
  return text;
}

function bodyLength(sentences: Sentence[]): number {
  return sentences.reduce((sum, { part, tokens }) => sum + (part === "body" ? tokens.length : 0), 0);
}
