import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { runs } from "#core/runs/schema.ts";
import { recountRuns } from "#features/reports/recount.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { amendCall } from "#platform/models/ledger.ts";
import { modelOf } from "#platform/models/models.ts";
import { flatTariff, type Price } from "#platform/models/prices.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { limitsFor, modelLimits } from "#platform/models/settings.ts";

const CALLS_AT_ONCE = 200;

/** Gives a price to a model's recorded calls that had none, and so to their runs, the reports and the budgets. */
async function priceRecordedCalls(store: Store, model: string, price: Price): Promise<void> {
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

/** Applies the price that was set for the installation's model to its calls from when it had none. */
export async function priceEarlierCalls(store: Store): Promise<void> {
  const name = (await modelOf(store))?.name;
  const price = name && limitsFor({ name }, store.config.env, await modelLimits.get(store)).price;
  if (price) await priceRecordedCalls(store, name, price);
}
