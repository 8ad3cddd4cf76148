import type { WorkerHooks } from "#core/operations/hooks.ts";
import { DAY, HOUR, MINUTE, SECOND } from "#platform/base/time.ts";
import { collectChanges } from "#platform/db/changes.ts";
import { findDamage } from "#platform/db/damage.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";
import { backUpIfDue } from "./backups.ts";
import { checkClock } from "./clock.ts";
import { putAway } from "./erasure/mention-index.ts";
import { sweep, sweepJob } from "./erasure/sweep.ts";
import { applyRetention } from "./retention.ts";

export const privacyHooks: WorkerHooks = {
  jobs: (store) => [sweepJob.handledBy((job) => sweep(store, job))],
  recurring: [
    { name: "clock", every: MINUTE, run: async (store) => void (await checkClock(store)) },
    { name: "damage", every: DAY / 4, run: async (store) => void (await findDamage(store)) },
    { name: "backup", every: HOUR, run: backUpIfDue },
    { name: "retention", every: HOUR, run: applyRetention },
    { name: "changes", every: SECOND, run: whenQuiet(10 * SECOND, (store) => collectChanges(store, SECOND / 2)) },
    // It can have minutes of work, and a core is half of a small machine. So its turns are short.
    {
      name: "put-away",
      every: SECOND,
      whileBehind: 50,
      run: whenQuiet(5 * MINUTE, (store) => putAway(store, 30)),
    },
    { name: "give-space-back", every: 2 * SECOND, run: async (store) => store.driver.space?.giveBack(SECOND) },
  ],
};
