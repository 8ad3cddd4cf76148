import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { bodyOf, type Sentence, sentencesOf } from "./sentences.ts";

const LONGEST_PHRASE = 4;

/** What a mail asks, without its greeting and its signature. The subject is first. */
export function askedIn(mail: Mail): Sentence[] {
  return [...sentencesOf(baseSubject(mail.subject)), ...bodyOf(sentencesOf(mail.newText))];
}

/** Runs of up to four plain words, by their folded form. Names, numbers and addresses break a run. */
export function phrasesOf(mail: Mail): Map<string, string> {
  const identity = new Set(wordsOf(`${mail.replyTo?.name} ${mail.replyTo?.address}`));
  const isPlain = (token: string, at: number) =>
    (at === 0 ? /^(?:\p{L}\p{Ll}*|\p{Lu}{2,4})$/u : /^(?:[\p{Ll}-]+|\p{Lu}{1,4})$/u).test(token) &&
    !identity.has(fold(token));
  const phrases = new Map<string, string>();
  for (const { tokens } of askedIn(mail)) {
    const words = tokens.map((token, at) =>
      isPlain(token, at) ? (/^\p{Lu}{2}/u.test(token) ? token : token.toLowerCase()) : "",
    );
    for (let start = 0; start < words.length; start++) {
      for (let end = start; end < start + LONGEST_PHRASE && words[end]; end++) {
        const phrase = words.slice(start, end + 1).join(" ");
        phrases.set(wordsOf(phrase).join(" "), phrase);
      }
    }
  }
  return phrases;
}
