import type { WorkerHooks } from "#core/operations/hooks.ts";
import { continueReplay, replayJob } from "./replay.ts";

export const replayHooks: WorkerHooks = {
  jobs: (store, portsFor) => [replayJob.handledBy((job) => continueReplay(store, job, portsFor))],
};
