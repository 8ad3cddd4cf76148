import { asks } from "#engine/decision/asking.ts";
import type { Part } from "./parts.ts";

/** What the classifier of sentences makes of a part. Its scores are about 1 for a typical case, and 0 for none. */
export interface Signs {
  /** The score of the mail's category. */
  own: number;
  /** The best score of anything else that a mail could ask for or show. */
  rival: number;
  aside: number;
  /** The share of its words that it has never seen. */
  newWords: number;
}

/** The terms of a logistic regression, fitted on the tuning streams of bench/ladder/mixed-stream.ts. */
const START = { sentence: -5.8, clause: -7, stretch: -7.2 };
const WEIGHTS = { own: -10.5, rival: 5, aside: -3.7, newWords: 2, length: 2, wholeMail: -3.8 };
const LONG = 16;
/** The score at which a part counts as known. */
const KNOWN = { always: 0.08, ifAllNew: 0.5 };

/** The odds that a part asks for something beside the category, which the whole mail has with the given score. */
export function doubtAbout({ cut, words }: Part, signs: Signs, wholeMail: number): number {
  const terms = { ...signs, wholeMail, length: Math.log(Math.min(words.length, LONG)) };
  const names = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
  return Math.exp(names.reduce((sum, name) => sum + WEIGHTS[name] * terms[name], START[cut]));
}

/**
 * The odds know only the mail that they were fitted on, where few words are seldom a request. So whatever they say, a
 * sentence must be known as something, and the more so the newer its words. So must a clause that is shaped like a request.
 */
export function isUnknown({ cut, text }: Part, { own, aside, newWords }: Signs): boolean {
  const faint = Math.max(own, aside) < KNOWN.always + KNOWN.ifAllNew * newWords;
  return faint && (cut === "sentence" || (cut === "clause" && asks(text)));
}
