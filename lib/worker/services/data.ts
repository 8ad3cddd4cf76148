import { DAY, HOUR, MINUTE } from "../../base/time.ts";
import { backUpIfDue } from "../../data/backups.ts";
import { checkClock } from "../../data/clock.ts";
import { sweep, sweepJob } from "../../data/erasure/sweep.ts";
import { applyRetention } from "../../data/retention.ts";
import { findDamage } from "../../db/damage.ts";
import type { Service } from "../service.ts";

export const dataService: Service = {
  jobs: (store) => [sweepJob.handledBy((job) => sweep(store, job))],
  chores: [
    { name: "clock", every: MINUTE, run: async (store) => void (await checkClock(store)) },
    { name: "damage", every: DAY / 4, run: async (store) => void (await findDamage(store)) },
    { name: "backup", every: HOUR, run: backUpIfDue },
    { name: "retention", every: HOUR, run: applyRetention },
  ],
};
