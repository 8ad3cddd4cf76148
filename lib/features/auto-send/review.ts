import { and, eq, gte } from "drizzle-orm";
import { findRun } from "#core/conversations/rows.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { evalCases } from "#features/evals/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { approachOf, couldSendItself, oneVoteEach, tally, type Vote, verdictOn, votesOn } from "./evidence.ts";
import { demote, promotionsOf, wasEdited } from "./promotions.ts";
import { earningRules } from "./rules.ts";
import { type DemotionReason, type Promotion, promotions } from "./schema.ts";
import { isOn } from "./ways.ts";

/** A long clean record would hide a sudden drop, so the latest spot checks also count on their own. */
const RECENT = { checks: 10, edits: 2 };

/** Demotes each promoted template that no longer deserves it. */
export async function reviewPromotions(store: Store, flowId?: string): Promise<void> {
  const flowIds = flowId ? [{ id: flowId }] : await store.db.selectDistinct({ id: promotions.flowId }).from(promotions);
  for (const { id } of flowIds) {
    for (const promotion of await promotionsOf(store, id)) {
      const reason = promotion.demotedAt === null && (await faultOf(store, promotion));
      if (reason) await demote(store, promotion, reason);
    }
  }
}

export async function reviewDecision(store: Store, draft: Draft): Promise<void> {
  const { runId, step, templateKey, rung } = draft;
  const verdict = verdictOn(draft);
  if (!runId || !step || !templateKey || !verdict || verdict === "unedited") return;
  const run = await findRun(store, runId);
  if (!run || !couldSendItself(run.state)) return;
  if (verdict !== "rejected") return reviewPromotions(store, run.flowId);
  // The draft may be older than the promotion, but its rejection is not.
  const approach = await approachOf(store, run, step);
  for (const promotion of await promotionsOf(store, run.flowId)) {
    const covered = promotion.rung === rung && promotion.ways.some((way) => isOn(way, approach));
    if (covered && promotion.templateKey === templateKey) await demote(store, promotion, "rejected");
  }
}

async function faultOf(store: Store, promotion: Promotion): Promise<DemotionReason | undefined> {
  if (await wasEdited(store, promotion)) return "edited";
  const all = await votesOn(store, promotion, null, { since: promotion.countsFrom });
  const promotedAt = ({ approach }: Vote) => promotion.ways.find((way) => isOn(way, approach))?.promotedAt;
  const votes = oneVoteEach(all.filter(promotedAt));
  const checks = votes.filter((vote) => vote.createdAt >= (promotedAt(vote) ?? 0));
  if (checks.some(({ verdict }) => verdict === "corrected") || (await sentByMistake(store, promotion)))
    return "corrected";
  const edits = checks.slice(0, RECENT.checks).filter(({ verdict }) => verdict === "edited").length;
  const { threshold } = await earningRules.get(store);
  return edits >= RECENT.edits || tally(votes).bound < threshold ? "rate" : undefined;
}

/** Whether a person has said that a mail which the template answered by itself asked for something else, or for more. */
async function sentByMistake(store: Store, { flowId, rung, templateKey, promotedAt }: Promotion) {
  const corrected = await store.db
    .select({ expected: evalCases.expected, category: runs.category })
    .from(evalCases)
    .innerJoin(
      drafts,
      and(eq(drafts.conversationId, evalCases.conversationId), eq(drafts.answers, evalCases.messageId)),
    )
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(
        and(eq(evalCases.flowId, flowId), eq(evalCases.source, "correction")),
        and(eq(drafts.rung, rung), eq(drafts.templateKey, templateKey)),
        and(eq(drafts.automatic, true), gte(drafts.createdAt, promotedAt)),
      ),
    );
  return corrected.some(
    ({ expected: { category: chosen, also = [] }, category }) =>
      also.length > 0 || (chosen !== undefined && chosen !== category),
  );
}
