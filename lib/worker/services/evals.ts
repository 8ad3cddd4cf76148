import { continueEval, evalJob } from "../../insights/evals/runs.ts";
import type { Service } from "../service.ts";

export const evalsService: Service = {
  jobs: (store, portsFor) => [evalJob.handledBy(({ id }) => continueEval(store, id, portsFor))],
};
