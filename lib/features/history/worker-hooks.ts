import type { WorkerHooks } from "#core/operations/hooks.ts";
import { withSmallHeap } from "#platform/base/garbage.ts";
import { continueImport, importJob } from "./import-history.ts";

export const historyHooks: WorkerHooks = {
  jobs: (store) => [importJob.handledBy((job) => withSmallHeap(() => continueImport(store, job)))],
};
