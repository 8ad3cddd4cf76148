import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { oneLine, wordsOf } from "#platform/base/text.ts";

/** One thing that a mail asks for. */
export interface Asked {
  /** Null where no category covers it. */
  category: string | null;
  /** The sender's own words for it, on one line. */
  quote?: string;
}

/** What a Sort step made of a mail. */
export interface Reading {
  /** The main request first. */
  requests: [Asked, ...Asked[]];
  upset?: boolean;
  urgent?: boolean;
  /** The model's, in its own words. */
  reason?: string;
  /** No model read it: all but the main request are only sentences that seem to ask for more. */
  unchecked?: boolean;
  /** No model read it, and this statement is about something else. It may be background, or a request. */
  aside?: string;
}

/** More than this are a person's work anyway. */
export const MOST_REQUESTS = 8;
export const LONGEST_QUOTE = 300;
/** Of one mail, in characters. */
export const LONGEST_READ = 20_000;

export const readingOf = (category: string | null): Reading => ({ requests: [{ category }] });

/** One request from a calm sender, which is all that a rung below the model may claim of a mail. */
export function isOrdinary({ requests, upset, urgent }: Reading): boolean {
  return requests.length === 1 && !upset && !urgent;
}

/** A line that goes on in lower case was only wrapped. */
const SENTENCE_END = /(?<=[.!?…]) +|(?<=[。！？])|\r?\n(?![ \t]*\p{Ll})|(?<=[,.!?])\r?\n/u;

/** What the sender newly wrote, sentence by sentence. The subject of a reply is somebody's earlier words. */
export function sentencesIn(mails: Pick<Mail, "subject" | "references" | "newText">[]): string[] {
  return mails
    .flatMap(({ subject, references, newText }) => [
      references.length === 0 && baseSubject(subject) === subject.trim() ? subject : "",
      ...newText.slice(0, LONGEST_READ).split(SENTENCE_END),
    ])
    .map(oneLine)
    .filter((sentence) => /\p{L}/u.test(sentence));
}

const STEM = 5;

/** Crude, but alike in every language. */
export const stemsOf = (text: string) => wordsOf(text).map((word) => word.slice(0, STEM));
