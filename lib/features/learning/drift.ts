import type { Outcome } from "./curves.ts";

/** What the classifier guessed for an example before it was told the answer. */
export interface Trial extends Outcome {
  guessed: number;
  answer: number;
  /** The example came with a vector. */
  encoded: boolean;
}

export const agreed = ({ guessed, answer }: Trial) => guessed === answer;

export const RECENT = 80;
const BURST = 30;
/** About 250 to 1. */
const CONVINCING_LOG_ODDS = 5.5;
/** Higher, because every category is a chance for a false alarm. */
const NEW_TOPIC_LOG_ODDS = 7;
/** A miss is a surprise where fewer than this share were expected. */
export const SURPRISING = 0.12;
export const RECHECKS = 2;

/** The latest trials, if they went so much worse than expected that the older ones no longer apply. */
export function sinceDrift(trials: Trial[], expected: Float64Array): Trial[] | undefined {
  let logOdds = 0;
  let strongest = { logOdds: CONVINCING_LOG_ODDS, length: 0 };
  for (const [back, trial] of trials.slice(-RECENT).reverse().entries()) {
    const usual = expected[trial.band] ?? 1;
    const drifted = usual + (1 - usual) / 3;
    logOdds += trial.weight * Math.log(agreed(trial) ? (1 - drifted) / (1 - usual) : drifted / usual);
    if (logOdds > strongest.logOdds) strongest = { logOdds, length: back + 1 };
  }
  return strongest.length > 0 ? trials.slice(-strongest.length) : undefined;
}

/**
 * A new topic shows first among the mails that were passed up anyway, as a run of misses with one answer. Others of its
 * kind are then being taken for something known, long before an audit would say so.
 */
export function hasNewTopic(trials: Trial[]): boolean {
  const earlier = trials.slice(0, -BURST);
  if (earlier.length < BURST) return false;
  const usual = missesByAnswer(earlier);
  return [...missesByAnswer(trials.slice(-BURST))].some(([answer, misses]) => {
    const expected = (((usual.get(answer) ?? 0) + 1) * BURST) / earlier.length;
    return misses > expected && misses * Math.log(misses / expected) - misses + expected > NEW_TOPIC_LOG_ODDS;
  });
}

function missesByAnswer(trials: Trial[]): Map<number, number> {
  const misses = new Map<number, number>();
  for (const trial of trials)
    if (!agreed(trial)) misses.set(trial.answer, (misses.get(trial.answer) ?? 0) + trial.weight);
  return misses;
}

/** One category can go wrong while the rest hold, so after a confident miss its next guesses must be confirmed. */
export function rechecksOwed(trials: Trial[], expected: Float64Array): Map<number, number> {
  const owed = new Map<number, number>();
  for (const trial of trials.slice(-RECENT)) {
    if ((expected[trial.band] ?? 1) > SURPRISING) continue;
    const change = agreed(trial) ? -1 : RECHECKS * trial.weight;
    owed.set(trial.guessed, Math.min(4 * RECHECKS, Math.max(0, (owed.get(trial.guessed) ?? 0) + change)));
  }
  return owed;
}
