import { setImmediate } from "node:timers/promises";
import type { Store } from "../../db/store.ts";
import { publishedVersion } from "../../runs/versions.ts";
import { RUNGS } from "../../steps/step.ts";
import { successesNeeded } from "./bound.ts";
import { tally, templatesOf, votesOn } from "./evidence.ts";
import { promotionsOf, wasEdited } from "./promotions.ts";
import { earningRules } from "./rules.ts";

/** Where each published template that waits for approval stands, on each rung that has a record. */
export async function standingsOf(store: Store, flowId: string, mailboxIds: string[]) {
  const version = await publishedVersion(store, flowId);
  const { threshold } = await earningRules.get(store);
  const promotions = await promotionsOf(store, flowId);
  const standings = [];
  for (const { step, templateKey, settings } of version ? templatesOf(version.flow) : []) {
    if (settings.send === "automatic") continue;
    const rungs = [];
    for (const rung of RUNGS) {
      const promotion = promotions.find((one) => one.step === step && one.rung === rung);
      const countsFrom = promotion?.countsFrom ?? 0;
      const record = tally(await votesOn(store, { flowId, step, templateKey, rung }, mailboxIds, countsFrom));
      if (record.correspondents === 0 && !promotion) continue;
      const promoted = promotion?.demotedAt === null && !(await wasEdited(store, promotion));
      const unpromoted = record.bound >= threshold ? ("ready" as const) : ("earning" as const);
      rungs.push({
        rung,
        status: promoted ? ("promoted" as const) : unpromoted,
        ...record,
        /** Unedited approvals, each for a new correspondent, that would make it ready. */
        needed: successesNeeded(record.unedited, record.correspondents, threshold),
        countsFrom,
        promotion: promoted ? { by: promotion.promotedBy.name, at: promotion.promotedAt } : null,
        demotion: promotion && !promoted ? { reason: promotion.reason ?? "edited", at: promotion.demotedAt } : null,
      });
    }
    standings.push({ flowId, step, templateKey, template: settings.template, rungs });
    await setImmediate();
  }
  return standings;
}
