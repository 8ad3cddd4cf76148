import { and, eq, isNull } from "drizzle-orm";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { storedFacts } from "#core/runs/run-input.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { presentNames } from "#features/replay/renamed-categories.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { modelFor } from "#platform/models/models.ts";
import { CASES_AT_ONCE, reasonToStop, runCase } from "./run-case.ts";
import { type EvalRun, evalCases, evalResults, evalRuns } from "./schema.ts";
import { upToTheCall } from "./what-happened.ts";

/** Runs a few cases and queues itself again, so that live mail never waits behind a whole evaluation. */
export const evalJob = defineJob<{ id: string }>("eval");

export const standInMailbox = () => newMailbox("support@example.com");

export async function continueEval(store: Store, id: string, portsFor: PortsFor): Promise<void> {
  const [run] = await store.db.select().from(evalRuns).where(eq(evalRuns.id, id));
  if (run?.status !== "running") return;
  try {
    const results = await runNextCases(store, run, portsFor);
    const problem = reasonToStop(results);
    if (problem) return await endEval(store, id, "stopped", problem);
    if (results.length === 0) return await endEval(store, id, "done");
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return endEval(store, id, "stopped", error.problem);
  }
  await store.publish("progress", "evals");
  await evalJob.enqueue(store, { id });
}

export async function endEval(store: Store, id: string, status: "done" | "stopped", problem?: Problem): Promise<void> {
  await store.db
    .update(evalRuns)
    .set({ status, problem })
    .where(and(eq(evalRuns.id, id), eq(evalRuns.status, "running")));
  await store.publish("progress", "evals");
}

async function runNextCases(store: Store, run: EvalRun, portsFor: PortsFor) {
  const { id, flowId, baseUrl } = run;
  const due = await store.db
    .select({ one: evalCases, mailboxId: evalResults.mailboxId })
    .from(evalResults)
    .innerJoin(evalCases, eq(evalCases.id, evalResults.caseId))
    .where(and(eq(evalResults.evalRunId, id), isNull(evalResults.result)))
    .orderBy(evalResults.caseId)
    .limit(CASES_AT_ONCE);
  const all = await store.db.select().from(mailboxes).orderBy(mailboxes.id);
  const model = run.model ? await modelFor(store, { name: run.model, baseUrl }) : undefined;
  const candidate = { flowId, flow: compileFlow(run.definition), model, portsFor };
  const categories = due.flatMap(({ one: { expected } }) => [expected.category, ...(expected.also ?? [])]);
  const nameOf = await presentNames(store, candidate, categories);
  return Promise.all(
    due.map(async ({ one, mailboxId }) => {
      const mailbox = all.find((candidate) => candidate.id === mailboxId) ?? standInMailbox();
      const { category, also } = one.expected;
      const renamed = { category: nameOf(category), also: also?.map((name) => nameOf(name) ?? null) };
      const expected = { ...(await upToTheCall(store, one)), ...renamed };
      const result = await runCase({ ...one, expected }, mailbox, candidate, await storedFacts(store, mailbox));
      await store.db
        .update(evalResults)
        .set({ result })
        .where(and(eq(evalResults.evalRunId, id), eq(evalResults.caseId, one.id)));
      return result;
    }),
  );
}
