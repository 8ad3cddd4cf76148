import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";
import { searchDueMailboxes } from "./schedule.ts";
import { teachJob, teachTopics } from "./teach.ts";

export const proposalsHooks: WorkerHooks = {
  jobs: (store) => [teachJob.handledBy(({ flowId }) => teachTopics(store, flowId))],
  recurring: [{ name: "find-proposals", every: 5 * SECOND, run: whenQuiet(MINUTE, searchDueMailboxes) }],
};
