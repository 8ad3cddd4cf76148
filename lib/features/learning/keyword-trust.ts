import type { Reading } from "#engine/decision/reading.ts";
import type { Care, Question } from "#engine/steps/ports.ts";
import { LIMITS } from "./care.ts";
import { isDrawn } from "./hash.ts";
import { lastMailId } from "./reading.ts";

export type Standing = "on-trial" | "trusted" | "stopped";

/** Whether a keyword was right, newest first, in a fair sample of the mail that holds it. */
export type KeywordRecord = boolean[];

export const TRIAL_CHECKS = 20;
export const RECORD_LENGTH = 60;
/** A long clean record would hide a sudden change. */
const LATELY = { checks: 10, misses: 4 };
const AUDITED_SHARE = 0.02;
const RECHECKS = 2;

export function standingOf(record: KeywordRecord, care: Care): Standing {
  const tooMany = missesIn(record) > LIMITS[care].keywordMisses * Math.max(record.length, TRIAL_CHECKS);
  if (tooMany || missesIn(record.slice(0, LATELY.checks)) >= LATELY.misses) return "stopped";
  return record.length < TRIAL_CHECKS ? "on-trial" : "trusted";
}

/**
 * Whether the model's answer about this mail goes on the keyword's record. The draw is blind to what the mail says:
 * doubtful mail reaches the model far more often than plain mail, and counting all of it would condemn every keyword.
 */
export function isSampled(record: KeywordRecord, question: Question): boolean {
  return record.length < TRIAL_CHECKS || rechecked.has(question) || isDrawn(lastMailId(question.mails), AUDITED_SHARE);
}

const rechecked = new WeakSet<Question>();

/** After a miss, the next mails that the keyword would decide join the sample. Says whether this one has. */
export function takeForRecheck(record: KeywordRecord, question: Question): boolean {
  if (missesIn(record.slice(0, RECHECKS)) > 0) rechecked.add(question);
  return rechecked.has(question);
}

/** A further request does not count against a keyword, since finding those is not its job. */
export function bearsOut({ requests }: Reading, keyword: { category: string }): boolean {
  return requests.some(({ category }) => category === keyword.category);
}

const missesIn = (record: KeywordRecord) => record.filter((right) => !right).length;
