/** `steps` holds the slow steps of runs, which can pile up behind a model; `chores` holds all other jobs. */
export const LANES = ["steps", "chores"] as const;
export type Lane = (typeof LANES)[number];
