import { and, count, desc, eq, gte } from "drizzle-orm";
import { z } from "zod";
import { defineOperation, visibleTo } from "#core/operations/operation.ts";
import { runs } from "#core/runs/schema.ts";
import { stretchesOf } from "#engine/flow/walks.ts";
import { DAY } from "#platform/base/time.ts";
import { flowId, requireFlow } from "./access.ts";

const MOST_COUNTED_RUNS = 10_000;

export const flowTraffic = defineOperation({
  summary: "Counts the runs that passed each step and connection, among the latest 10,000 of the given days.",
  scope: "read",
  assistants: true,
  input: z.object({ ...flowId, days: z.coerce.number().int().min(1).max(3650).default(30) }),
  async run({ id, days }, call) {
    const { db } = call.store;
    await requireFlow(call, id);
    const latest = db
      .select({ path: runs.path })
      .from(runs)
      .where(
        and(eq(runs.flowId, id), gte(runs.createdAt, Date.now() - days * DAY), visibleTo(call.actor, runs.mailboxId)),
      )
      .orderBy(desc(runs.createdAt))
      .limit(MOST_COUNTED_RUNS)
      .as("latest");
    const steps = new Map<string, number>();
    const links = new Map<string, { from: string; to: string; runs: number }>();
    let total = 0;
    for (const row of await db.select({ path: latest.path, runs: count() }).from(latest).groupBy(latest.path)) {
      const stretches = stretchesOf(JSON.parse(row.path));
      total += row.runs;
      for (const step of new Set(stretches.flat())) steps.set(step, (steps.get(step) ?? 0) + row.runs);
      const pairs = stretches.flatMap((stretch) => stretch.slice(1).map((to, at) => JSON.stringify([stretch[at], to])));
      for (const key of new Set(pairs)) {
        const [from, to] = JSON.parse(key);
        links.set(key, { from, to, runs: (links.get(key)?.runs ?? 0) + row.runs });
      }
    }
    return { days, total, steps: Object.fromEntries(steps), links: [...links.values()] };
  },
});
