import type { WorkerHooks } from "#core/operations/hooks.ts";
import { carryOutHeld, decisionDue } from "./held-decisions.ts";

export const inboxHooks: WorkerHooks = {
  jobs: (store) => [decisionDue.handledBy((held) => carryOutHeld(store, held))],
};
