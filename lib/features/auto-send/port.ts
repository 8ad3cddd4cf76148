import { randomInt } from "node:crypto";
import { and, eq, isNull, sql } from "drizzle-orm";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import type { RunScope } from "#core/runs/scope.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { keywordFinder } from "#engine/steps/keywords.ts";
import type { Ports } from "#engine/steps/ports.ts";
import { writtenIn } from "#engine/steps/variables.ts";
import { perObject } from "#platform/base/caches.ts";
import { fold } from "#platform/base/text.ts";
import { MINUTE } from "#platform/base/time.ts";
import { prepared } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { PROMOTED, promotionsOf, wasEdited } from "./promotions.ts";
import { earningRules } from "./rules.ts";
import { type Promotion, promotions, type Way } from "./schema.ts";
import { approachBy, isOn } from "./ways.ts";

/**
 * "No" comes from memory, and can be late by a moment. "Yes" is always confirmed in the database, so a demotion in
 * any process holds for the very next mail.
 */
export function earnedSending(store: Store, scope: RunScope): NonNullable<Ports["earnedSending"]> {
  return async (templateKey, { arrival, unanswered, mood, request }) => {
    // It was earned on calm mail with one request, whichever branch the flow has for the rest.
    if (request || mood?.().upset) return false;
    const known = await rememberedFor(store, scope);
    const candidates = known.filter((one) => one.rung === arrival.rung && one.templateKey === templateKey);
    if (candidates.length === 0 || !arrival.way || !isReal(scope.mailbox)) return false;
    const approach = approachBy(arrival.way());
    const text = fold(writtenIn(unanswered));
    const promotion = candidates.find(({ ways }) => ways.some((way) => isOn(way, approach) && !rivalIn(way)(text)));
    if (!promotion || (await stillStanding(store, promotion)).length === 0) return false;
    if (scope.runId === null) return true;
    return randomInt(1000) >= 1000 * (await earningRules.get(store)).spotChecks;
  };
}

/** Finds a keyword that held mail back while the way was earned, and may have been deleted since. */
const rivalIn = perObject(({ without }: Way) => keywordFinder(without));

const stillStanding = prepared((db) => {
  const same = (["flowId", "templateKey", "rung", "promotedAt"] as const).map((name) =>
    eq(promotions[name], sql.placeholder(name)),
  );
  return db
    .select({ step: promotions.step })
    .from(promotions)
    .where(and(...same, isNull(promotions.demotedAt)));
});

/** By compiled flow, so that each new version is checked for edits before its first mail. */
const memoryOf = perStore((store) => {
  const memory = { flows: new WeakMap<CompiledFlow, { until: number; standing: Promotion[] }>() };
  store.subscribe(PROMOTED, () => {
    memory.flows = new WeakMap();
  });
  return memory;
});

async function rememberedFor(store: Store, { flowId, flow }: RunScope): Promise<Promotion[]> {
  const { flows } = memoryOf(store);
  const remembered = flows.get(flow);
  if (remembered && remembered.until > Date.now()) return remembered.standing;
  const standing: Promotion[] = [];
  for (const promotion of await promotionsOf(store, flowId))
    if (promotion.demotedAt === null && !(await wasEdited(store, promotion))) standing.push(promotion);
  flows.set(flow, { until: Date.now() + MINUTE, standing });
  return standing;
}
