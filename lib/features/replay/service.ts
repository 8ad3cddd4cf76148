import type { Service } from "#core/operations/service.ts";
import { continueReplay, replayJob } from "./replay.ts";

export const replayService: Service = {
  jobs: (store, portsFor) => [replayJob.handledBy((job) => continueReplay(store, job, portsFor))],
};
