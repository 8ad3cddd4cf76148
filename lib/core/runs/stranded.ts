import { and, eq, isNull, like, lte, or, sql } from "drizzle-orm";
import { runsById } from "#core/conversations/rows.ts";
import { conversations } from "#core/conversations/schema.ts";
import { workedOn } from "#core/conversations/untouched.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Model } from "#platform/models/model.ts";
import { hasModel, modelOf } from "#platform/models/models.ts";
import { probeAnswer } from "#platform/models/probe.ts";
import type { Caps } from "#platform/models/settings.ts";
import { type Rerun, rerun } from "./rerun.ts";
import { flows } from "./schema.ts";
import type { PortsFor } from "./scope.ts";

/** What each hand-over waits for, among those that say nothing about the mail itself. */
const WAITS_FOR: Record<string, "flow" | "budget" | "model" | "person"> = {
  "no-flow": "flow",
  "stopped-by-block": "flow",
  "daily-budget-spent": "budget",
  "monthly-budget-spent": "budget",
  "model-down": "model",
  "model-busy": "model",
  "model-timeout": "model",
  "model-no-credit": "model",
  "model-bad-key": "model",
  "model-forbidden": "model",
  "no-model": "person",
  "model-refused": "person",
  "host-failing": "person",
  "host-slow": "person",
  "host-unreachable": "person",
  "tool-server-down": "person",
  "no-such-table": "person",
  "no-such-secret": "person",
  "query-failed": "person",
  "shop-key-refused": "person",
  "orders-not-connected": "person",
};

/** After this, an answer may come too late to be sent unread. */
const SENDS_ITSELF_WITHIN = DAY;
const RESUMES_WITHIN = 7 * DAY;
/** A mail that fails while the model works for all others is itself the cause. */
const MOST_RESUMPTIONS = 3;

interface Stranded extends Rerun {
  problem: Problem;
  waitingSince: number;
  assigneeId: string | null;
}

/** Untouched mail that went to a person only because something was missing or down, oldest first. */
export async function findStranded(store: Store, mailboxIds: string[] | null): Promise<Stranded[]> {
  const { id, mailboxId, runId, handOver, waitingSince, assigneeId, place, snoozedUntil } = conversations;
  const modelIsThere = await hasModel(store);
  const codes = Object.keys(WAITS_FOR).filter((code) => modelIsThere || code !== "no-model");
  const rows = await store.db
    .select({ id, mailboxId, runId, problem: handOver, waitingSince, assigneeId })
    .from(conversations)
    .innerJoin(mailboxes, eq(mailboxes.id, mailboxId))
    .innerJoin(flows, and(eq(flows.id, mailboxes.flowId), sql`${flows.publishedVersionId} is not null`))
    .where(
      and(
        eq(place, "person"),
        or(isNull(snoozedUntil), lte(snoozedUntil, Date.now())),
        or(...codes.map((code) => like(sql`${handOver}`, `%"code":"${code}"%`))),
        mailboxIds ? among(mailboxId, mailboxIds) : undefined,
      ),
    )
    .orderBy(waitingSince, id);
  const touched = await workedOn(
    store,
    rows.map((row) => row.id),
  );
  return rows.flatMap(({ problem, ...row }) => (problem && !touched.has(row.id) ? { ...row, problem } : []));
}

/** Runs stranded mail again once what it waited for is there. */
export async function resumeStranded(store: Store, portsFor: PortsFor): Promise<void> {
  const now = Date.now();
  const recent = (await findStranded(store, null)).filter(
    ({ waitingSince, assigneeId }) => !assigneeId && now - waitingSince < RESUMES_WITHIN,
  );
  const {
    flow = [],
    budget = [],
    model: failed = [],
  } = Object.groupBy(recent, (one) => WAITS_FOR[one.problem.code] ?? "person");
  const ready = [...flow];
  const model = await modelOf(store);
  if (model) {
    const caps = await model.caps();
    ready.push(...budget.filter(({ problem }) => hasNewBudget(problem, caps)));
    const again = await withTriesLeft(store, failed);
    if (again.length > 0 && (await answers(model))) ready.push(...again);
  }
  const marked = ready.map((one) => ({
    ...one,
    marks: { ...one.marks, askFirst: now - one.waitingSince > SENDS_ITSELF_WITHIN },
  }));
  await rerun(store, marked, portsFor);
}

function hasNewBudget({ code, values }: Problem, caps: Caps): boolean {
  const cap = code === "daily-budget-spent" ? caps.daily : caps.monthly;
  return Date.now() >= Number(values?.renewsAt ?? 0) || cap === null || cap > Number(values?.cap);
}

async function withTriesLeft(store: Store, failed: Stranded[]): Promise<Stranded[]> {
  const theirRuns = await runsById(
    store,
    failed.flatMap(({ runId }) => runId ?? []),
  );
  return failed.flatMap((one) => {
    const resumed = theirRuns.get(one.runId ?? "")?.state.resumed ?? 0;
    return resumed < MOST_RESUMPTIONS ? { ...one, marks: { resumed: resumed + 1 } } : [];
  });
}

/** Asks with no mail, so that mail stays in view of people until the model is known to be back. */
async function answers(model: Model): Promise<boolean> {
  try {
    await probeAnswer(model);
    return true;
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return ["model-nonsense", "model-cut-off"].includes(error.problem.code);
  }
}
