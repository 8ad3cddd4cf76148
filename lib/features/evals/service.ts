import type { Service } from "#core/operations/service.ts";
import { continueEval, evalJob } from "./runs.ts";

export const evalsService: Service = {
  jobs: (store, portsFor) => [evalJob.handledBy(({ id }) => continueEval(store, id, portsFor))],
};
