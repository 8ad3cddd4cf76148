import type { WorkerHooks } from "#core/operations/hooks.ts";
import { continueImport, importJob } from "./import-history.ts";

export const historyHooks: WorkerHooks = {
  jobs: (store) => [importJob.handledBy((job) => continueImport(store, job))],
};
