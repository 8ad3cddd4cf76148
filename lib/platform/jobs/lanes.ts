/** The stored name of the lane for every job but the slow steps of runs, which can pile up behind a model. */
export const OTHER_JOBS = "chores";
export const LANES = ["steps", OTHER_JOBS] as const;
export type Lane = (typeof LANES)[number];
