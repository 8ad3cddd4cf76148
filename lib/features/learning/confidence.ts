import type { Guess } from "./classifier.ts";
import { errorAt } from "./curves.ts";

const THIRD_PLACE_WEIGHT = 0.4;
/** About three words. */
const FEW_FEATURES = 60;
const RECORD_WEIGHT = 0.6;
const LARGEST_BONUS = 0.1;
/** Every category starts with this many ordinary trials, so that its first miss does not condemn it. */
const ASSUMED_TRIALS = 6;
const RECORD_FADE = 0.98;

/**
 * Turns a guess into the margin that the gate judges. The plain lead is discounted for a third category close behind,
 * for a text too short to say much, and for a category whose guesses have lately done worse than their leads promised.
 */
export class Confidence {
  private readonly records = new Map<number, { excessMisses: number; trials: number }>();

  marginOf(guess: Guess): number {
    const { excessMisses = 0, trials = 0 } = this.records.get(guess.label) ?? {};
    const penalty = Math.max(-LARGEST_BONUS, (RECORD_WEIGHT * excessMisses) / (trials + ASSUMED_TRIALS));
    const lead = leadOf(guess);
    // A good record must not lift a mail that has next to no lead of its own.
    return Math.max(0, Math.min(lead - penalty, lead * 1.3));
  }

  record(guess: Guess, agreed: boolean, weight: number): void {
    const { excessMisses = 0, trials = 0 } = this.records.get(guess.label) ?? {};
    this.records.set(guess.label, {
      excessMisses: excessMisses * RECORD_FADE + weight * ((agreed ? 0 : 1) - errorAt(leadOf(guess))),
      trials: trials * RECORD_FADE + weight,
    });
  }
}

/** Wholly unfamiliar text scores zero, so the lead is never measured from lower than that. */
function leadOf({ scores, features }: Guess): number {
  const [best = 0, second = 0, third = 0] = scores.toSorted().reverse();
  const lead = best - Math.max(0, second) - THIRD_PLACE_WEIGHT * Math.max(0, third);
  return Math.max(0, (1.3 * lead * features) / (features + FEW_FEATURES));
}
