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

/** Tags after a plus sign make no new sender. */
export function senderOf(address: string): string {
  return address.replace(/\+[^@]*@/, "@");
}

function writtenPart({ subject, newText }: Pick<Mail, "subject" | "newText">): string {
  const [body = ""] = newText
    .trimStart()
    .slice(0, MAX_BODY)
    .split(/\n-- ?\r?\n/, 1);
  const lines = body.split("\n").filter((line) => line.trim() !== "");
  const written = lines.filter((line) => !isNameOrContact(line));
  const topic = baseSubject(subject)
    .slice(0, MAX_SUBJECT)
    .replace(/^(\p{L}{2,3}: *)+/u, "");
  return [topic, ...(written.length > 0 ? written : lines)].join("\n").trim();
}

/** Signature lines are told by their shape, in any language: a few words, each a name, number or address. */
function isNameOrContact(line: string): boolean {
  const words = line.match(/[\p{L}\p{N}][^\s|,]*/gu) ?? [];
  if (words.length > 7 || line.includes("?")) return false;
  return words.every((word) => /^\p{Lu}(\p{Ll}|\.|$)|^\p{N}+([-./)]+\p{N}*)*$|@|^www\.|^https?:/u.test(word));
}

export interface Sentence {
  hash: number;
  words: string[];
}

/** Chinese and Japanese put no spaces between words, so each of their characters counts as one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}?？]|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+|\d+|\p{Sc}/gv;

/** A sentence that comes twice, as when the subject repeats the first line, is read once. */
export function sentencesOf(text: string): Sentence[] {
  const sentences = new Map<number, Sentence>();
  for (const part of fold(text).split(/\n|(?<=[.!?]) |(?<=[。！？])/)) {
    const words = part.match(WORD);
    if (!words) continue;
    const hash = words.reduce((sum, word) => extend(sum, isNumber(word) ? 0 : hashOf(word)), HASH_START);
    sentences.set(hash, { hash, words });
  }
  return [...sentences.values()];
}
