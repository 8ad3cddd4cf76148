import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { among } from "../db/query.ts";
import { recountRuns } from "../db/recount.ts";
import { modelCalls } from "../db/schema/models.ts";
import { runs } from "../db/schema/runs.ts";
import type { Store } from "../db/store.ts";
import { amendCall } from "./ledger.ts";
import { flatTariff, type Price } from "./prices.ts";

const CALLS_AT_ONCE = 200;

/** Gives a price to a model's recorded calls that had none, and so to their runs, the reports and the budgets. */
export async function priceRecordedCalls(store: Store, model: string, price: Price): Promise<void> {
  const tariff = flatTariff(price);
  const unpriced = and(eq(modelCalls.model, model), isNull(modelCalls.cost), isNotNull(modelCalls.inputTokens));
  for (let more = true; more; await new Promise(setImmediate)) {
    more = await store.transaction(async () => {
      const calls = await store.db.select().from(modelCalls).where(unpriced).limit(CALLS_AT_ONCE);
      for (const call of calls) {
        const cost = tariff({ input: call.inputTokens ?? 0, output: call.outputTokens ?? 0 });
        await amendCall(store, call, { ...call, cost, charged: cost });
      }
      await priceRuns(
        store,
        calls.flatMap(({ runId }) => runId ?? []),
      );
      return calls.length === CALLS_AT_ONCE;
    }, "repricing");
  }
}

async function priceRuns(store: Store, ids: string[]) {
  const { cost, runId } = modelCalls;
  const total = sql`(select case when count(*) = count(${cost}) then sum(${cost}) end from ${modelCalls} where ${runId} = ${runs.id})`;
  await store.db.update(runs).set({ cost: total }).where(among(runs.id, ids));
  await recountRuns(store, ids);
}
