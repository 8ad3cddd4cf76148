import { setImmediate } from "node:timers/promises";
import { publishedVersion } from "#core/runs/versions.ts";
import { RUNGS } from "#engine/steps/step.ts";
import { shortHash } from "#platform/base/hash.ts";
import type { Store } from "#platform/db/store.ts";
import { successesNeeded } from "./bound.ts";
import { type Route, tally, templatesOf, type Vote, votesOn } from "./evidence.ts";
import { promotionsOf, wasEdited } from "./promotions.ts";
import { earningRules } from "./rules.ts";
import type { Promotion, Way } from "./schema.ts";
import { byWay, inWords, isOn, type Signposts, signpostsTo, stillOpen } from "./ways.ts";

/** Where each published template that waits for approval stands, on each rung and way that has a record. */
export async function standingsOf(store: Store, flowId: string, mailboxIds: string[]) {
  const version = await publishedVersion(store, flowId);
  if (!version) return [];
  const { threshold } = await earningRules.get(store);
  const promotions = await promotionsOf(store, flowId);
  const standings = [];
  for (const { step, templateKey, settings } of templatesOf(version.flow)) {
    if (settings.send === "automatic") continue;
    const view = { mailboxIds, threshold, signposts: signpostsTo(version.flow, step) };
    const rungs = [];
    for (const rung of RUNGS) {
      const promotion = promotions.find((one) => one.step === step && one.rung === rung);
      rungs.push(...(await recordsOn(store, { flowId, step, templateKey, rung }, promotion, view)));
    }
    standings.push({ flowId, step, templateKey, template: settings.template, rungs });
    await setImmediate();
  }
  return standings;
}

/** One record for all the promoted ways together, and one for each other way. */
async function recordsOn(
  store: Store,
  route: Route,
  promotion: Promotion | undefined,
  { mailboxIds, threshold, signposts }: { mailboxIds: string[]; threshold: number; signposts: Signposts },
) {
  const countsFrom = promotion?.countsFrom ?? 0;
  const standing = promotion?.demotedAt === null && !(await wasEdited(store, promotion)) ? promotion : undefined;
  const { promoted = [], waiting = [] } = Object.groupBy(
    await votesOn(store, route, mailboxIds, { since: countsFrom }),
    ({ approach }) => (standing?.ways.some((way) => isOn(way, approach)) ? "promoted" : "waiting"),
  );

  function recordOf(ways: Way[], votes: Vote[], held?: Promotion) {
    const earned = ways.flatMap((way) => stillOpen(way, signposts) ?? []);
    const record = tally(votes);
    const unpromoted = record.bound >= threshold ? ("ready" as const) : ("earning" as const);
    return {
      rung: route.rung,
      way: shortHash(JSON.stringify(earned)),
      ways: earned.map((way) => inWords(way, signposts)),
      earned,
      status: held ? ("promoted" as const) : unpromoted,
      ...record,
      /** Unedited approvals, each for a new correspondent, that would make it ready. */
      needed: successesNeeded(record.unedited, record.correspondents, threshold),
      countsFrom,
      promotion: held ? { by: held.promotedBy.name, at: held.promotedAt } : null,
      demotion: promotion && !standing ? { reason: promotion.reason ?? "edited", at: promotion.demotedAt } : null,
    };
  }

  const others = [...byWay(waiting, standing?.ways)]
    .map(([way, votes]) => recordOf([way], votes))
    .filter(({ earned }) => earned.length > 0);
  if (standing) return [recordOf(standing.ways, promoted, standing), ...others];
  return promotion && others.length === 0 ? [recordOf([], [])] : others;
}
