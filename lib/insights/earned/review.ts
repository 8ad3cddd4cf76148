import { and, eq, gte, isNull, ne } from "drizzle-orm";
import { runsById } from "../../db/rows.ts";
import { type Draft, drafts } from "../../db/schema/drafts.ts";
import { evalCases } from "../../db/schema/evals.ts";
import { type DemotionReason, type Promotion, promotions } from "../../db/schema/insights.ts";
import { mailboxes } from "../../db/schema/mailboxes.ts";
import { runs } from "../../db/schema/runs.ts";
import type { Store } from "../../db/store.ts";
import { tally, verdictOn, votesOn } from "./evidence.ts";
import { demote, wasEdited } from "./promotions.ts";
import { earningRules } from "./rules.ts";

/** A long clean record would hide a sudden drop, so the latest spot checks also count on their own. */
const RECENT = { checks: 10, edits: 2 };

/** Demotes each promoted template that no longer deserves it. */
export async function reviewPromotions(store: Store, flowId?: string): Promise<void> {
  const standing = await store.db
    .select()
    .from(promotions)
    .where(and(isNull(promotions.demotedAt), flowId ? eq(promotions.flowId, flowId) : undefined));
  for (const promotion of standing) {
    const reason = await faultOf(store, promotion);
    if (reason) await demote(store, promotion, reason);
  }
}

export async function reviewDecision(store: Store, draft: Draft): Promise<void> {
  const { runId, step, templateKey, rung } = draft;
  const verdict = verdictOn(draft);
  if (!runId || !step || !templateKey || !verdict || verdict === "unedited") return;
  const run = (await runsById(store, [runId])).get(runId);
  if (!run) return;
  // The draft may be older than the promotion, but its rejection is not.
  if (verdict === "rejected") await demote(store, { flowId: run.flowId, step, templateKey, rung }, "rejected");
  else await reviewPromotions(store, run.flowId);
}

async function faultOf(store: Store, promotion: Promotion): Promise<DemotionReason | undefined> {
  if (await wasEdited(store, promotion)) return "edited";
  const real = await store.db.select({ id: mailboxes.id }).from(mailboxes).where(ne(mailboxes.source, "sample"));
  const mailboxIds = real.map(({ id }) => id);
  const votes = await votesOn(store, promotion, mailboxIds, promotion.countsFrom);
  const checks = votes.filter(({ createdAt }) => createdAt >= promotion.promotedAt);
  if (checks.some(({ verdict }) => verdict === "corrected") || (await sentByMistake(store, promotion)))
    return "corrected";
  const edits = checks.slice(0, RECENT.checks).filter(({ verdict }) => verdict === "edited").length;
  const { threshold } = await earningRules.get(store);
  return edits >= RECENT.edits || tally(votes).bound < threshold ? "rate" : undefined;
}

/** Whether a person has corrected the category of a mail that the template answered by itself. */
async function sentByMistake(store: Store, { flowId, step, rung, templateKey, promotedAt }: Promotion) {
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
        and(eq(drafts.step, step), eq(drafts.rung, rung), eq(drafts.templateKey, templateKey)),
        and(eq(drafts.automatic, true), gte(drafts.createdAt, promotedAt)),
      ),
    );
  return corrected.some(({ expected, category }) => expected.category !== undefined && expected.category !== category);
}
