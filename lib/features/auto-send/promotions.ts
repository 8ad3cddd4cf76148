import { and, eq, gt, isNull } from "drizzle-orm";
import { ruleOutUndo } from "#core/conversations/undo.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { holdDrafts } from "#core/outbox/claim.ts";
import { drafts } from "#core/outbox/schema.ts";
import { flowVersions, runs } from "#core/runs/schema.ts";
import { compiledVersion, publishedVersion } from "#core/runs/versions.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { type Route, templatesOf, votesOn } from "./evidence.ts";
import { type DemotionReason, type PromotedWay, type Promotion, promotions, type Way } from "./schema.ts";
import { byWay } from "./ways.ts";

/** Published when a flow gains a promotion; the key is the flow's id. */
export const PROMOTED = "promoted";

/** Each comes under the name that its step has now. Of two with one name, the one that stands comes first. */
export async function promotionsOf(store: Store, flowId: string): Promise<Promotion[]> {
  const rows = await store.db.select().from(promotions).where(eq(promotions.flowId, flowId));
  const version = rows.length > 0 ? await publishedVersion(store, flowId) : undefined;
  const templates = version ? templatesOf(version.flow) : [];
  const found: Promotion[] = [];
  for (const row of rows.sort((a, b) => Number(b.demotedAt === null) - Number(a.demotedAt === null))) {
    const names = templates.filter(({ templateKey }) => templateKey === row.templateKey).map(({ step }) => step);
    const step = names.includes(row.step) ? row.step : (names[0] ?? row.step);
    found.push({ ...row, step, ways: row.ways ?? (await fillInWays(store, row)) });
  }
  return found;
}

async function fillInWays(store: Store, row: Omit<Promotion, "ways">): Promise<PromotedWay[]> {
  const { countsFrom: since, promotedAt } = row;
  const votes = await votesOn(store, row, null, { since, until: promotedAt });
  const clean = votes.filter(({ step, verdict }) => step === row.step && verdict === "unedited");
  const ways = [...byWay(clean).keys()].map((way) => ({ ...way, promotedAt }));
  await store.db
    .update(promotions)
    .set({ ways })
    .where(and(isRow(row), isNull(promotions.ways)));
  return ways;
}

function isRow({ flowId, rung, templateKey, promotedAt }: Omit<Promotion, "ways">) {
  return and(
    eq(promotions.flowId, flowId),
    eq(promotions.rung, rung),
    eq(promotions.templateKey, templateKey),
    eq(promotions.promotedAt, promotedAt),
  );
}

/** Whether any later version changed the template or its way of sending. Going back to the old text revives nothing. */
export async function wasEdited(store: Store, { flowId, templateKey, version }: Promotion): Promise<boolean> {
  const later = await store.db
    .select({ id: flowVersions.id })
    .from(flowVersions)
    .where(and(eq(flowVersions.flowId, flowId), gt(flowVersions.number, version)));
  for (const { id } of later) {
    const kept = templatesOf((await compiledVersion(store, id)).flow).filter((one) => one.templateKey === templateKey);
    if (kept.every(({ settings }) => settings.send === "automatic")) return true;
  }
  return false;
}

/** Adds ways to the step's promotion, or starts one. Call it in a transaction that locks the flow. */
export async function promote(
  store: Store,
  promotion: Omit<Promotion, "promotedAt" | "demotedAt" | "reason" | "ways">,
  earned: Way[],
) {
  const promotedAt = Date.now();
  const all = await promotionsOf(store, promotion.flowId);
  const keyOf = ({ step, rung }: Route) => `${rung} ${step}`;
  const standing = all.find((one) => keyOf(one) === keyOf(promotion) && one.demotedAt === null);
  const ways = [...(standing?.ways ?? []), ...earned.map((way) => ({ ...way, promotedAt }))];
  const row = { ...(standing ?? { ...promotion, promotedAt, demotedAt: null, reason: null }), ways };
  // All are written again under their present names, since this step may have taken another's old one.
  await store.db.delete(promotions).where(eq(promotions.flowId, row.flowId));
  await store.insertAll(promotions, [...new Map([...all.reverse(), row].map((one) => [keyOf(one), one])).values()]);
  await store.publish(PROMOTED, row.flowId);
  await store.publish("progress", "earned");
}

const SORTROOM: Author = { kind: "flow", id: "sortroom", name: "Sortroom" };

/** Ends a promotion, if it stands, and takes back what it had released and is still to leave. */
export async function demote(store: Store, promotion: Promotion, reason: DemotionReason, by = SORTROOM): Promise<void> {
  const { flowId, step, rung } = promotion;
  const demotedAt = Date.now();
  const failed = reason !== "person" && reason !== "edited";
  const ended = await store.transaction(async () => {
    const [ended] = await store.db
      .update(promotions)
      .set({ demotedAt, reason, ...(failed && { countsFrom: demotedAt }) })
      .where(and(isRow(promotion), isNull(promotions.demotedAt)))
      .returning();
    if (!ended) return undefined;
    await recordInAudit(store, by, "demoteTemplate", { flowId, step, rung, reason });
    await store.publish("progress", "earned");
    return ended;
  }, flowId);
  if (ended) await holdReleased(store, promotion);
}

async function holdReleased(store: Store, { flowId, rung, templateKey }: Route) {
  const sentByItself = and(eq(drafts.automatic, true), eq(drafts.rung, rung), eq(drafts.templateKey, templateKey));
  await ruleOutUndo(store, store.db.select({ id: drafts.conversationId }).from(drafts).where(sentByItself));
  const released = await store.db
    .select({ id: drafts.id, mailboxId: drafts.mailboxId, step: drafts.step, versionId: runs.flowVersionId })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(and(eq(drafts.status, "approved"), eq(runs.flowId, flowId), sentByItself));
  for (const { id, mailboxId, step, versionId } of released) {
    const ownSetting = (await compiledVersion(store, versionId)).flow.steps.get(step ?? "")?.settings.send;
    if (ownSetting !== "automatic") await holdDrafts(store, mailboxId, new Map([[id, DEMOTED]]));
  }
}

const DEMOTED: Problem = {
  code: "hold-demoted",
  message: "Its template no longer sends itself.",
  remedy: "Read it, then approve or edit it.",
};
