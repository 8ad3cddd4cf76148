import type { Service } from "#core/operations/service.ts";
import { continueImport, importJob } from "./import-history.ts";

export const historyService: Service = { jobs: (store) => [importJob.handledBy((job) => continueImport(store, job))] };
