import type { Care } from "#engine/steps/ports.ts";

/** How much a rung below the model may risk. It bears on judging alone, so one learner serves every position. */
export interface Limits {
  /** The share of all mail on which the rung may be expected to disagree with the model, beyond what is excused. */
  budget: number;
  /** However much budget is left, no mail is settled at a higher risk than this. */
  worstRisk: number;
  /** A margin thinner than all but this share of recent mail had is a sign of something new. */
  unusualShare: number;
  /** The odds that a mail asks for more than its category. */
  doubt: number;
  /** By how much the margin of a mail with a keyword must exceed its share of new words. */
  keywordFit: number;
  /** The share of its checks that a keyword may fail. Some of those are the model's own slips. */
  keywordMisses: number;
}

const careful = {
  budget: 0.006,
  worstRisk: 0.1,
  unusualShare: 0.08,
  doubt: 0.04,
  keywordFit: 0.45,
  keywordMisses: 0.1,
};

export const LIMITS: Record<Care, Limits> = {
  thrifty: { budget: 0.035, worstRisk: 0.35, unusualShare: 0.015, doubt: 0.35, keywordFit: 0.15, keywordMisses: 0.2 },
  balanced: { budget: 0.016, worstRisk: 0.2, unusualShare: 0.04, doubt: 0.1, keywordFit: 0.26, keywordMisses: 0.15 },
  careful,
  // The learner is asked only while there is no model.
  "always-ask": careful,
};
