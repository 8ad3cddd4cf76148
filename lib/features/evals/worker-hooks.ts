import type { WorkerHooks } from "#core/operations/hooks.ts";
import { continueEval, evalJob } from "./runs.ts";

export const evalsHooks: WorkerHooks = {
  jobs: (store, portsFor) => [evalJob.handledBy(({ id }) => continueEval(store, id, portsFor))],
};
