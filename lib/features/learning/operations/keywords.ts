import { and, count, desc, eq, type SQL } from "drizzle-orm";
import { z } from "zod";
import { snippetOf } from "#core/conversations/filing.ts";
import { messages } from "#core/conversations/schema.ts";
import { defineOperation, visibleTo, wholeList } from "#core/operations/operation.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import { requireFlow } from "#features/flows/operations/access.ts";
import type { Store } from "#platform/db/store.ts";
import { recordOf } from "../keyword-checks.ts";
import { standingOf, TRIAL_CHECKS } from "../keyword-trust.ts";
import { keywordChecks } from "../schema.ts";
import { sortStepsOf } from "../sortings.ts";

const EXAMPLES = 3;

export const listKeywords = defineOperation({
  summary:
    "Lists the keywords of a flow's published Sort steps. Each has its `standing` (`on-trial`, `trusted` or `stopped`), how often it was checked and found `right` or `wrong`, and the latest mails where it was wrong.",
  scope: "read",
  route: "GET /flows/:id/keywords",
  input: z.object({ id: z.string(), step: z.string().optional().describe("By default every Sort step") }),
  async run({ id, step: wanted }, call) {
    const { store, actor } = call;
    await requireFlow(call, id);
    const version = await publishedVersion(store, id);
    const steps = version ? sortStepsOf(version.flow).filter(({ step }) => (wanted ?? step) === step) : [];
    const items = [];
    for (const { step, settings } of steps) {
      for (const [category, { keywords }] of Object.entries(settings.categories)) {
        for (const keyword of keywords) {
          const record = await recordOf(store, id, { step, keyword: { category, keyword } });
          const checks = and(
            and(eq(keywordChecks.flowId, id), eq(keywordChecks.step, step)),
            and(eq(keywordChecks.keyword, keyword), eq(keywordChecks.category, category)),
            visibleTo(actor, keywordChecks.mailboxId),
          );
          items.push({
            ...{ step, category, keyword, standing: standingOf(record, settings.care) },
            ...(await countsOf(store, checks)),
            examples: await mistakesAmong(store, checks),
          });
        }
      }
    }
    return { trialChecks: TRIAL_CHECKS, ...wholeList(items) };
  },
});

async function countsOf(store: Store, checks: SQL | undefined) {
  const rows = await store.db
    .select({ wasRight: keywordChecks.wasRight, mails: count() })
    .from(keywordChecks)
    .where(and(checks, eq(keywordChecks.onRecord, true)))
    .groupBy(keywordChecks.wasRight);
  const mailsWhere = (right: boolean) => rows.find(({ wasRight }) => wasRight === right)?.mails ?? 0;
  return { right: mailsWhere(true), wrong: mailsWhere(false) };
}

async function mistakesAmong(store: Store, checks: SQL | undefined) {
  const { conversationId, checkedBy, answer, createdAt } = keywordChecks;
  const rows = await store.db
    .select({ conversationId, checkedBy, answer, createdAt, mail: messages.mail })
    .from(keywordChecks)
    .innerJoin(messages, eq(messages.id, keywordChecks.messageId))
    .where(and(checks, eq(keywordChecks.wasRight, false)))
    .orderBy(desc(keywordChecks.id))
    .limit(EXAMPLES);
  return rows.map(({ mail, ...check }) => ({ ...check, subject: mail.subject, text: snippetOf(mail) }));
}
