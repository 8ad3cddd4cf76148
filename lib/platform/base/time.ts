export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The delay before a retry, doubling from `first` up to `longest`. Attempts count from 0. */
export function backOff(attempt: number, first: number, longest: number): number {
  return Math.min(longest, first * 2 ** attempt);
}
