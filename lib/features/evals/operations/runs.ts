import { and, desc, eq, getTableColumns } from "drizzle-orm";
import { z } from "zod";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { byId, defineOperation } from "#core/operations/operation.ts";
import { requireValidFlow } from "#engine/flow/check.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { mailboxesFor, requireOwnFlow } from "#features/flows/operations/access.ts";
import { versionOf } from "#features/flows/operations/versions.ts";
import { conflict } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { currentChoice, storedConnection } from "#platform/models/models.ts";
import { endEval, evalJob } from "../runs.ts";
import { type CaseResult, type EvalRun, evalCases, evalResults, evalRuns } from "../schema.ts";
import { totalsOf } from "../score.ts";
import { requireEval, visibleCases } from "./access.ts";
import { casesOf } from "./cases.ts";

const MOST_LISTED = 20;

export const startEval = defineOperation({
  title: "Eval started",
  summary:
    "Starts running a flow's cases against a version (by default the draft) and a model (by default the installation's). Model calls are paid for, under the spending caps; nothing is sent.",
  scope: "design",
  route: "POST /flows/:flowId/evals",
  input: z.object({
    flowId: z.string(),
    version: z.int().optional(),
    model: z.string().trim().max(200).optional(),
  }),
  audit: (input) => input,
  async run({ flowId, version, model }, call) {
    const { store, author } = call;
    const { id: caseId, mailboxId, conversationId, address } = evalCases;
    const shown = await casesOf(call, flowId);
    // A case from a file is run in one of the caller's mailboxes, whose knowledge and tables then show in its result.
    const usable = await mailboxesFor(call, flowId);
    const own = usable.find(isReal) ?? usable[0];
    const { definition } = await (version === undefined
      ? currentDraft(store, flowId)
      : versionOf(store, flowId, version));
    const run: EvalRun = {
      id: newId(),
      flowId,
      version: version ?? null,
      ...(await modelChoice(store, model)),
      status: "running",
      problem: null,
      author,
      createdAt: Date.now(),
      definition: requireValidFlow(definition).flow,
    };
    await store.transaction(async () => {
      const [other] = await store.db
        .select({ id: evalRuns.id })
        .from(evalRuns)
        .where(and(eq(evalRuns.flowId, flowId), eq(evalRuns.status, "running")));
      if (other)
        throw conflict("eval-running", "This flow's cases are already running.", "Wait for that run, or stop it.");
      const cases = await store.db.select({ caseId, mailboxId, conversationId, address }).from(evalCases).where(shown);
      if (cases.length === 0)
        throw conflict("no-cases", "This flow has no cases.", "Save a handled mail, or import a file.");
      await store.db.insert(evalRuns).values(run);
      await store.insertAll(
        evalResults,
        cases.map((one) => ({ ...one, mailboxId: one.mailboxId ?? own?.id ?? null, evalRunId: run.id, flowId })),
      );
      await evalJob.enqueue(store, { id: run.id });
    }, "eval-cases");
    return { id: run.id };
  },
});

export const listEvals = defineOperation({
  summary: "Lists a flow's latest evaluations with their scores, newest first, and names the installation's model.",
  scope: "read",
  route: "GET /flows/:flowId/evals",
  input: z.object({ flowId: z.string() }),
  async run({ flowId }, call) {
    const { store, actor } = call;
    await requireOwnFlow(call, flowId);
    const { definition, baseUrl, ...listed } = getTableColumns(evalRuns);
    const runs = await store.db
      .select(listed)
      .from(evalRuns)
      .where(eq(evalRuns.flowId, flowId))
      .orderBy(desc(evalRuns.id))
      .limit(MOST_LISTED);
    const ids = runs.map(({ id }) => id);
    const rows = await store.db
      .select({ id: evalResults.evalRunId, result: evalResults.result })
      .from(evalResults)
      .where(and(among(evalResults.evalRunId, ids), visibleCases(actor, evalResults.mailboxId)));
    const results = Map.groupBy(rows, ({ id }) => id);
    const items = runs.map((run) => ({ ...run, ...progressOf(results.get(run.id) ?? []) }));
    return { items, model: (await currentChoice(store))?.name ?? null };
  },
});

export const getEval = defineOperation({
  summary: "Returns an evaluation's score and each case's result, which is null until the case has run.",
  scope: "read",
  route: "GET /evals/:id",
  input: byId,
  async run({ id }, call) {
    const { definition, baseUrl, ...run } = await requireEval(call, id);
    const cases = await call.store.db
      .select({ id: evalCases.id, name: evalCases.name, result: evalResults.result })
      .from(evalResults)
      .innerJoin(evalCases, eq(evalCases.id, evalResults.caseId))
      .where(and(eq(evalResults.evalRunId, id), visibleCases(call.actor, evalResults.mailboxId)))
      .orderBy(evalResults.caseId);
    return { ...run, ...progressOf(cases), cases };
  },
});

export const stopEval = defineOperation({
  summary: "Stops an evaluation after the cases that are under way.",
  scope: "design",
  input: byId,
  async run({ id }, call) {
    const { author } = await requireEval(call, id);
    if (author.id !== call.actor.id) await requireEval(call, id, "change");
    await endEval(call.store, id, "stopped");
    return { id };
  },
});

export const deleteEval = defineOperation({
  title: "Eval deleted",
  summary: "Deletes an evaluation and its results. The cases stay.",
  scope: "design",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    const { store } = call;
    await requireEval(call, id, "change");
    await store.db.delete(evalRuns).where(eq(evalRuns.id, id));
    return { id };
  },
});

function progressOf(rows: { result: CaseResult | null }[]) {
  return { planned: rows.length, totals: totalsOf(rows.flatMap(({ result }) => result ?? [])) };
}

/** Another model of the same provider is asked at the installation's address, and never at the vendor's by surprise. */
async function modelChoice(store: Store, name: string | undefined) {
  const current = await currentChoice(store);
  if (!name) return { model: current?.name ?? null, baseUrl: current?.baseUrl ?? null };
  const { provider, name: model } = await storedConnection(store, { name });
  return { model, baseUrl: current?.name.startsWith(`${provider}:`) ? (current.baseUrl ?? null) : null };
}
