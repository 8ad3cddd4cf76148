import { HOUR } from "../../base/time.ts";
import { backUpIfDue } from "../../data/backups.ts";
import { applyRetention } from "../../data/retention.ts";
import type { Service } from "../service.ts";

export const dataService: Service = {
  chores: [
    { name: "backup", every: HOUR, run: backUpIfDue },
    { name: "retention", every: HOUR, run: applyRetention },
  ],
};
