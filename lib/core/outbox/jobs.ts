import { defineJob } from "#platform/jobs/jobs.ts";

/** A draft that has a run or a person's decision behind it was sent or rejected. */
export const draftSettled = defineJob<{ draftId: string }>("draft-settled");

/**
 * Enqueued when a webhook's draft is approved. Its handler takes the draft with `claimDrafts`, which returns nothing
 * if the approval was undone or sending is paused, delivers it, and reports with `recordOutcomes`; a retry enqueues it again.
 */
export const webhookJob = defineJob<{ draftId: string }>("webhook");
