import { and, eq, gt, isNull } from "drizzle-orm";
import { recordInAudit } from "../../auth/audit.ts";
import type { Problem } from "../../base/errors.ts";
import { drafts } from "../../db/schema/drafts.ts";
import { flowVersions } from "../../db/schema/flows.ts";
import { type DemotionReason, type Promotion, promotions } from "../../db/schema/insights.ts";
import { runs } from "../../db/schema/runs.ts";
import type { Author } from "../../db/schema/system.ts";
import type { Store } from "../../db/store.ts";
import { holdDrafts } from "../../outbox/claim.ts";
import { compiledVersion } from "../../runs/versions.ts";
import { type Route, templatesOf } from "./evidence.ts";

/** Published when a flow gains a promotion; the key is the flow's id. */
export const PROMOTED = "promoted";

export function promotionsOf(store: Store, flowId: string): Promise<Promotion[]> {
  return store.db.select().from(promotions).where(eq(promotions.flowId, flowId));
}

function isStanding({ flowId, step, rung, templateKey }: Route) {
  return and(
    eq(promotions.flowId, flowId),
    eq(promotions.step, step),
    eq(promotions.rung, rung),
    eq(promotions.templateKey, templateKey),
    isNull(promotions.demotedAt),
  );
}

/** Whether any later version changed the template or its way of sending. Going back to the old text revives nothing. */
export async function wasEdited(store: Store, { flowId, step, templateKey, version }: Promotion): Promise<boolean> {
  const later = await store.db
    .select({ id: flowVersions.id })
    .from(flowVersions)
    .where(and(eq(flowVersions.flowId, flowId), gt(flowVersions.number, version)));
  for (const { id } of later) {
    const now = templatesOf((await compiledVersion(store, id)).flow).find((one) => one.step === step);
    if (now?.templateKey !== templateKey || now.settings.send === "automatic") return true;
  }
  return false;
}

export async function promote(store: Store, promotion: Omit<Promotion, "promotedAt" | "demotedAt" | "reason">) {
  const row = { ...promotion, promotedAt: Date.now(), demotedAt: null, reason: null };
  await store.db
    .insert(promotions)
    .values(row)
    .onConflictDoUpdate({ target: [promotions.flowId, promotions.step, promotions.rung], set: row });
  await store.publish(PROMOTED, row.flowId);
  await store.publish("progress", "earned");
}

const SORTROOM: Author = { kind: "flow", id: "sortroom", name: "Sortroom" };

/** Ends a promotion, if it stands, and takes back what it had released and is still to leave. */
export async function demote(store: Store, route: Route, reason: DemotionReason, by = SORTROOM): Promise<void> {
  const { flowId, step, rung } = route;
  const demotedAt = Date.now();
  const failed = reason !== "person" && reason !== "edited";
  const ended = await store.transaction(async () => {
    const [ended] = await store.db
      .update(promotions)
      .set({ demotedAt, reason, ...(failed && { countsFrom: demotedAt }) })
      .where(isStanding(route))
      .returning();
    if (!ended) return undefined;
    await recordInAudit(store, by, "demoteTemplate", { flowId, step, rung, reason });
    await store.publish("progress", "earned");
    return ended;
  });
  if (ended) await holdReleased(store, route);
}

async function holdReleased(store: Store, { flowId, step, rung, templateKey }: Route) {
  const released = await store.db
    .select({ id: drafts.id, mailboxId: drafts.mailboxId, versionId: runs.flowVersionId })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(
        eq(drafts.status, "approved"),
        eq(drafts.automatic, true),
        and(eq(runs.flowId, flowId), eq(drafts.step, step), eq(drafts.rung, rung), eq(drafts.templateKey, templateKey)),
      ),
    );
  for (const { id, mailboxId, versionId } of released) {
    const ownSetting = (await compiledVersion(store, versionId)).flow.steps.get(step)?.settings.send;
    if (ownSetting !== "automatic") await holdDrafts(store, mailboxId, new Map([[id, DEMOTED]]));
  }
}

const DEMOTED: Problem = {
  code: "hold-demoted",
  message: "Its template no longer sends itself.",
  remedy: "Read it, then approve or edit it.",
};
