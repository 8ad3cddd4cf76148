import { asks } from "#engine/decision/asking.ts";
import type { Guess } from "./classifier.ts";
import { isCourtesy } from "./courtesy.ts";
import type { Part } from "./parts.ts";

/** What the classifier of sentences makes of a part. Its scores are about 1 for a typical case, and 0 for none. */
export interface Signs {
  /** The score of the mail's category. */
  own: number;
  /** The best score of any other request. */
  rival: number;
  pressing: number;
  aside: number;
  /** The share of its words that it has never seen. */
  newWords: number;
  /** Where the part was encoded. */
  meaning?: {
    /** The score of the mail's category. */
    own: number;
    /** The cosine with the closest example of the mail's category, and of any other. */
    closestOwn: number;
    closestRival: number;
  };
}

// The terms of a logistic regression, fitted on the tuning streams of bench/ladder/mixed-stream.ts.
const BY_CUT: Record<Part["cut"], { start: number; length: number }> = {
  sentence: { start: -6.1, length: 1.9 },
  clause: { start: -7.2, length: 1.9 },
  "run-on": { start: -8.2, length: 1.9 },
  half: { start: -12.6, length: 3.9 },
  stretch: { start: -11.7, length: 3.9 },
};
const WEIGHTS = { own: -14, rival: 5.5, aside: -3.5, newWords: 2.7, mailBest: -2.4, mailSecond: 3.7 };
/** A second regression, fitted on the same streams, takes the first one's log odds as a term. */
const WITH_MEANING = {
  start: -5,
  byWords: 0.7,
  length: 1.6,
  aside: -4.4,
  own: -8,
  closestOwn: -7.8,
  closestRival: 9.9,
};
const TERMS = Object.keys(WITH_MEANING) as (keyof typeof WITH_MEANING)[];
const LONG = 16;
/** The score, or the cosine, at which a part counts as known. */
const KNOWN = { always: 0.08, ifAllNew: 0.5, closestOwn: 0.4 };

/** Gives the odds that a part asks for something beside the category that was guessed for the whole mail. */
export function doubtsWithin(wholeMail: Guess): (part: Part, signs: Signs) => number {
  const [best = 0, second = 0] = wholeMail.scores.toSorted().reverse();
  const ofMail = WEIGHTS.mailBest * best + WEIGHTS.mailSecond * second;
  return ({ cut, words }, { own, rival, aside, newWords, meaning }) => {
    const length = Math.log(Math.min(words.length, LONG));
    const ofShape = BY_CUT[cut].start + BY_CUT[cut].length * length;
    const ofWords = WEIGHTS.own * own + WEIGHTS.rival * rival + WEIGHTS.aside * aside + WEIGHTS.newWords * newWords;
    const byWords = ofMail + ofShape + ofWords;
    if (!meaning) return Math.exp(byWords);
    const terms = { ...meaning, start: 1, byWords, length, aside };
    return Math.exp(TERMS.reduce((sum, term) => sum + WITH_MEANING[term] * terms[term], 0));
  };
}

/**
 * The odds know only the mail that they were fitted on, where few words are seldom a request. So whatever they say, a
 * sentence must be known as something, and the more so the newer its words. So must a clause that is shaped like a request.
 */
export function isUnknown({ cut, text }: Part, { own, aside, newWords, meaning }: Signs): boolean {
  if (meaning && meaning.closestOwn >= KNOWN.closestOwn) return false;
  const faint = Math.max(own, aside) < KNOWN.always + KNOWN.ifAllNew * newWords;
  return faint && (cut === "sentence" || (cut === "clause" && asks(text))) && !isCourtesy(text);
}
