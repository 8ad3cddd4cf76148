import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";
import { searchDueMailboxes } from "./schedule.ts";

export const proposalsHooks: WorkerHooks = {
  recurring: [{ name: "find-proposals", every: 5 * SECOND, run: whenQuiet(MINUTE, searchDueMailboxes) }],
};
