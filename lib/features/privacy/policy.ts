import { z } from "zod";
import { defineSetting } from "#platform/db/settings.ts";

/** Null keeps for ever. */
const days = z.number().int().min(1).max(36_500).nullable();

export const policyFields = z.object({
  /** Null makes no scheduled backups. */
  backupEveryDays: days,
  backupsKept: z.number().int().min(1).max(365),
  /** For settled conversations, from their last mail. */
  keepMailDays: days,
  /** For the agent's reasoning and tool results in settled conversations. */
  keepTracesDays: days,
  keepAuditDays: days,
});

export const dataPolicy = defineSetting(
  "data-policy",
  policyFields.default({
    backupEveryDays: 1,
    backupsKept: 3,
    keepMailDays: null,
    keepTracesDays: null,
    keepAuditDays: null,
  }),
);
