import { asks } from "#engine/decision/asking.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { clip, fold } from "#platform/base/text.ts";
import { isNumber } from "./features.ts";
import { extend, HASH_START, hashOf } from "./hash.ts";

const MAX_SUBJECT = 200;
const MAX_BODY = 2400;

/** What the learner reads of a conversation's unanswered mails, and all that is stored of them. */
export function learnableText(mails: Pick<Mail, "subject" | "newText">[]): string {
  return clip(mails.map(writtenPart).reverse().join("\n"), MAX_SUBJECT + MAX_BODY).toWellFormed();
}

/** A request could stand in what was cut off. */
export function isReadInFull(mails: Pick<Mail, "newText">[]): boolean {
  return mails.reduce((sum, { newText }) => sum + newText.trim().length, 0) <= MAX_BODY;
}

/** Names the mails in a draw for an audit. */
export const lastMailId = (mails: Mail[]) => mails.at(-1)?.fingerprint ?? "";

/** Tags after a plus sign make no new sender. */
export function senderOf(address: string): string {
  return address.replace(/\+[^@]*@/, "@");
}

function writtenPart({ subject, newText }: Pick<Mail, "subject" | "newText">): string {
  const [body = "", signature = ""] = newText
    .trimStart()
    .slice(0, MAX_BODY)
    .split(/\n-- ?\r?\n/);
  const postscript = /^p\.? ?s\b.*/ims.exec(signature) ?? [];
  const lines = body.split("\n").filter((line) => line.trim() !== "");
  const written = lines.filter((line) => !isNameOrContact(line));
  const topic = baseSubject(subject)
    .slice(0, MAX_SUBJECT)
    .replace(/^(\p{L}{2,3}: *)+/u, "");
  return [topic, ...(written.length > 0 ? written : lines), ...postscript].join("\n").trim();
}

/** Signature lines are told by their shape, in any language: a few words, each a name, number or address. */
function isNameOrContact(line: string): boolean {
  const words = line.match(/[\p{L}\p{N}][^\s|,]*/gu) ?? [];
  if (words.length > 7) return false;
  const isName = (word: string) => /^\p{Lu}(\p{Ll}|\.|$)|^\p{N}+([-./)]+\p{N}*)*$|@|^www\.|^https?:/u.test(word);
  return words.every(isName) && !asks(line);
}

export interface Sentence {
  text: string;
  hash: number;
  words: string[];
}

/** Chinese and Japanese put no spaces between words, so each of their characters counts as one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}?？]|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+|\d+|\p{Sc}/gv;

/** A long line that goes on in lower case was only wrapped. */
const SENTENCE_END = /\n(?<![^\n]{55}[^.!?\n]\n(?=\p{Ll}))|(?<=[.!?]) |(?<=[。！？])/u;

/** A sentence that comes twice, as when the subject repeats the first line, is read once. */
export function sentencesOf(text: string): Sentence[] {
  const sentences = text.split(SENTENCE_END).map(sentenceOf);
  return [...new Map(sentences.map((one) => [one.hash, one])).values()].filter(({ words }) => words.length > 0);
}

export function sentenceOf(text: string): Sentence {
  const words = fold(text).match(WORD) ?? [];
  return { text, words, hash: words.reduce((sum, word) => extend(sum, isNumber(word) ? 0 : hashOf(word)), HASH_START) };
}
