import { and } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "#core/conversations/schema.ts";
import { PAGE_ITEMS, timeOf } from "#core/operations/concise.ts";
import { type Call, type Download, defineOperation, mailboxesInView } from "#core/operations/operation.ts";
import { listEarnedSending } from "#features/auto-send/operations.ts";
import { inView, SNOOZABLE, shownTo } from "#features/inbox/operations/views.ts";
import { listProposals } from "#features/proposals/operations/proposals.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { CSV_TABLES, reportAsCsv } from "./csv.ts";
import { period } from "./period.ts";
import { reportOn } from "./report.ts";
import { PATIENCE, rollUp } from "./roll-up.ts";
import { teamReport } from "./team-report.ts";

const MOST_DAILY_BARS = 92;
const OLDEST_SHOWN = 5;

export const getInsights = defineOperation({
  summary:
    "Gives the last `days` (30): mail by who answered (`rungs`) and by category, cost in dollars, approvals, deliveries, reply times and what waits longest. Null is unknown, not zero. The newest mail may not be counted yet.",
  scope: "read",
  assistants: true,
  route: "GET /insights",
  input: z.object({ ...period, series: z.union([z.boolean(), z.stringbool()]).default(false) }),
  async run({ days, mailboxId, series }, call) {
    const boxes = await mailboxesInView(call, mailboxId);
    const complete = await rollUp(call.store, PATIENCE.page);
    const report = await reportOn(call.store, boxes, days, days > MOST_DAILY_BARS ? 7 : 1);
    const ids = boxes.map(({ id }) => id);
    return { ...report, periods: series ? report.periods : [], waiting: await waitingIn(ids, call), complete };
  },
  tool: {
    name: "read_insights",
    arguments: { days: "days" },
    async answer({ from, to, complete, total, categories, waiting }, _given, { perform, url }) {
      const earned = await perform(listEarnedSending, {});
      return {
        ...{ from, to, stillCounting: !complete, ...total },
        categories: categories.slice(0, PAGE_ITEMS).map(({ category, mails, cost }) => ({ category, mails, cost })),
        waitingLongest: waiting.oldest.map(({ conversationId, since }) => ({
          conversation: conversationId,
          since: since && timeOf(since),
        })),
        openProposals: (await perform(listProposals, {})).total,
        templatesReadyToSendThemselves: earned.items
          .filter(({ rungs }) => rungs.some(({ status }) => status === "ready"))
          .map(({ step }) => step),
        link: `${url}/insights`,
      };
    },
  },
});

export const getTeamReport = defineOperation({
  summary:
    "Gives the last `days` (30): first reply and resolution in business minutes, targets met, load by person, the commonest reasons for handing over, and the imported history's times as `before`.",
  scope: "read",
  assistants: true,
  route: "GET /insights/team",
  input: z.object(period),
  async run({ days, mailboxId }, call) {
    const boxes = await mailboxesInView(call, mailboxId);
    const complete = await rollUp(call.store, PATIENCE.page);
    return { ...(await teamReport(call, boxes, days)), complete };
  },
  tool: {
    name: "read_insights",
    arguments: { team: z.literal(true), days: "days" },
    answer: ({ complete, ...report }, _given, { url }) => ({
      ...{ stillCounting: !complete, timesIn: "business minutes", ...report },
      link: `${url}/insights?tab=team`,
    }),
  },
});

export const exportInsights = defineOperation({
  summary: "Returns the figures for each day or each category as a CSV file.",
  scope: "read",
  route: "GET /insights/export",
  input: z.object({ ...period, table: z.enum(CSV_TABLES).default("days") }),
  async run({ days, mailboxId, table }, call): Promise<Download<"text/csv">> {
    const boxes = await mailboxesInView(call, mailboxId);
    if (!(await rollUp(call.store, PATIENCE.file))) {
      throw new SortroomError("unavailable", {
        code: "still-counting",
        message: "The newest mail is still being counted, so the file would be incomplete.",
        remedy: "Try again in a minute.",
      });
    }
    const report = await reportOn(call.store, boxes, days, 1);
    const name = `sortroom-${table}-${report.from}-${report.to}.csv`;
    return { download: { name, type: "text/csv", content: await reportAsCsv(report, table) } };
  },
});

async function waitingIn(mailboxIds: string[], { store, actor }: Call) {
  const { id, name, address, subject, place, waitingSince } = conversations;
  const ids: string[] = [];
  let total = 0;
  // One place at a time and ids alone, so that the index answers without reading the rows.
  for (const view of SNOOZABLE) {
    const waits = and(inView(view), among(conversations.mailboxId, mailboxIds));
    const oldest = await store.db
      .select({ id })
      .from(conversations)
      .where(waits)
      .orderBy(waitingSince)
      .limit(OLDEST_SHOWN);
    total += await store.db.$count(conversations, waits);
    ids.push(...oldest.map((row) => row.id));
  }
  const oldest = await store.db
    .select({ conversationId: id, name, address, subject, place, since: waitingSince })
    .from(conversations)
    .where(and(among(id, ids), shownTo(actor, address)))
    .orderBy(waitingSince)
    .limit(OLDEST_SHOWN);
  return { total, oldest };
}
