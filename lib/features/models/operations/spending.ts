import { count, gte, sql, sum } from "drizzle-orm";
import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import type { Store } from "#platform/db/store.ts";
import { spentSoFar } from "#platform/models/ledger.ts";
import { termsOf } from "#platform/models/metered-call.ts";
import { currentChoice, storedConnection } from "#platform/models/models.ts";
import { STAND_IN_PRICE } from "#platform/models/prices.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { capsSchema, DEFAULT_CAPS, limitsFor, modelLimits, priceSchema } from "#platform/models/settings.ts";
import { priceEarlierCalls } from "../reprice.ts";

export const getSpending = defineOperation({
  summary: "Gives the caps, the price, and this month's model calls by purpose. `unpriced` calls are not in `cost`.",
  scope: "admin",
  route: "GET /spending",
  input: z.object({}),
  async run(_input, { store }) {
    const now = new Date();
    const purposes = await store.db
      .select({
        purpose: modelCalls.purpose,
        calls: count(),
        unpriced: sql`count(*) - count(${modelCalls.cost})`.mapWith(Number),
        tokens: sql`coalesce(sum(${modelCalls.inputTokens} + ${modelCalls.outputTokens}), 0)`.mapWith(Number),
        /** Null if none of the calls has a price. */
        cost: sum(modelCalls.cost).mapWith((cost): number | null => Number(cost)),
      })
      .from(modelCalls)
      .where(gte(modelCalls.at, Date.UTC(now.getUTCFullYear(), now.getUTCMonth())))
      .groupBy(modelCalls.purpose)
      .orderBy(modelCalls.purpose);
    return { ...(await limitsInForce(store)), counted: await spentSoFar(store, now.getTime()), purposes };
  },
});

export const setModelLimits = defineOperation({
  title: "Model limits changed",
  summary: "Sets the daily and monthly caps, the current model's price, or how many calls may be in flight.",
  scope: "admin",
  input: z.object({
    caps: capsSchema.optional(),
    /** Null goes back to the list price. */
    price: priceSchema.nullish(),
    concurrency: z.int().min(1).max(256).optional(),
  }),
  audit: (input) => input,
  async run({ caps, price, concurrency }, { store }) {
    const name = (await currentConnection(store))?.name;
    await store.transaction(async () => {
      const stored = await modelLimits.get(store);
      if (name && price) stored.prices[name] = price;
      if (name && price === null) delete stored.prices[name];
      await modelLimits.set(store, {
        ...stored,
        caps: caps ?? stored.caps,
        concurrency: concurrency ?? stored.concurrency,
      });
    }, "model-limits");
    if (price) await priceEarlierCalls(store);
    return limitsInForce(store);
  },
});

async function currentConnection(store: Store) {
  const choice = await currentChoice(store);
  return choice && storedConnection(store, choice);
}

async function limitsInForce(store: Store) {
  const { env } = store.config;
  const connection = await currentConnection(store);
  const limits = limitsFor(connection, env, await modelLimits.get(store));
  const terms = connection && (await termsOf({ connection, limits }));
  const { daily = DEFAULT_CAPS.daily, monthly = DEFAULT_CAPS.monthly } = terms?.caps ?? limits.caps;
  // Priced by the thousand, since a million tokens at once can reach a dearer tier.
  const perMillion = (input: number, output: number) =>
    Number((1000 * (terms?.tariff?.({ input, output }) ?? 0)).toFixed(6));
  const isSet = (name: string) => Boolean(env[`SORTROOM_${name}`]?.trim());
  return {
    caps: { daily, monthly },
    concurrency: limits.concurrency,
    price: terms?.tariff
      ? { input: perMillion(1000, 0), output: perMillion(0, 1000), own: limits.price !== null }
      : null,
    standInPrice: STAND_IN_PRICE,
    fromEnvironment: {
      daily: isSet("DAILY_BUDGET"),
      monthly: isSet("MONTHLY_BUDGET"),
      price: isSet("MODEL_PRICE"),
      concurrency: isSet("MODEL_CONCURRENCY"),
    },
  };
}
