import type { WorkerHooks } from "#core/operations/hooks.ts";
import { auditionJob, continueAudition } from "./audition.ts";

export const auditionHooks: WorkerHooks = {
  jobs: (store, portsFor) => [auditionJob.handledBy((job) => continueAudition(store, job, portsFor))],
};
