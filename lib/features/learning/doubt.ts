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
const LONG = 16;
/** The score at which a part counts as known. */
const KNOWN = { always: 0.08, ifAllNew: 0.5 };

/** Gives the odds that a part asks for something beside the category that was guessed for the whole mail. */
export function doubtsWithin(wholeMail: Guess): (part: Part, signs: Signs) => number {
  const [best = 0, second = 0] = wholeMail.scores.toSorted().reverse();
  const ofMail = WEIGHTS.mailBest * best + WEIGHTS.mailSecond * second;
  return ({ cut, words }, { own, rival, aside, newWords }) => {
    const ofShape = BY_CUT[cut].start + BY_CUT[cut].length * Math.log(Math.min(words.length, LONG));
    const ofWords = WEIGHTS.own * own + WEIGHTS.rival * rival + WEIGHTS.aside * aside + WEIGHTS.newWords * newWords;
    return Math.exp(ofMail + ofShape + ofWords);
  };
}

/**
 * The odds know only the mail that they were fitted on, where few words are seldom a request. So whatever they say, a
 * sentence must be known as something, and the more so the newer its words. So must a clause that is shaped like a request.
 */
export function isUnknown({ cut, text }: Part, { own, aside, newWords }: Signs): boolean {
  const faint = Math.max(own, aside) < KNOWN.always + KNOWN.ifAllNew * newWords;
  return faint && (cut === "sentence" || (cut === "clause" && asks(text))) && !isCourtesy(text);
}
