import { defineJob } from "../db/jobs.ts";

/** A draft that has a run or a person's decision behind it was sent or rejected. */
export const draftSettled = defineJob<{ draftId: string }>("draft-settled");
