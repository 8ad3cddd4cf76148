import { z } from "zod";
import { defineSetting } from "#platform/db/settings.ts";

export const earningRulesSchema = z.object({
  /** What the lower bound on the rate of unedited approvals must reach. */
  threshold: z.number().min(0.8).max(0.99),
  /** The share of a promoted template's replies that still wait for a person. */
  spotChecks: z.number().min(0.02).max(0.5),
});

export const earningRules = defineSetting(
  "earned-sending",
  earningRulesSchema.default({ threshold: 0.95, spotChecks: 0.1 }),
);
