import { expect, onTestFinished, test } from "vitest";
import { connectionFor } from "#platform/models/connection.ts";
import { tariffFor } from "#platform/models/prices.ts";
import { flowOf, startApp } from "../support/app.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";

test("setting a price gives it to the calls on record, their runs and the budget", async () => {
  const server = await startModelServer(() => ({ ...sortingInto("refund"), usage: { input: 1000, output: 500 } }));
  onTestFinished(server.stop);
  const app = await startApp({
    flow: flowOf({ sort: { kind: "classify", categories: { refund: {} } } }),
    env: server.env,
  });
  await app.call("setModelLimits", { caps: { daily: 5, monthly: 50 } });
  await app.receive([{}, { from: "emil@example.com" }]);
  await app.settle();
  expect(await app.call("getSpending")).toMatchObject({ purposes: [{ calls: 2, unpriced: 2 }] });

  await app.call("setModelLimits", { price: { input: 1, output: 2 } });
  expect(await app.call("getSpending")).toMatchObject({
    counted: { daily: expect.closeTo(0.004, 6) },
    purposes: [{ calls: 2, unpriced: 0, cost: expect.closeTo(0.004, 6) }],
  });
  expect(await app.conversations()).toMatchObject(Array(2).fill({ run: { cost: 0.002 } }));
});

test("tokens written to the cache cost what the vendor lists for them", async () => {
  const tariff = await tariffFor(connectionFor({ name: "anthropic:claude-haiku-4-5" }, {}), null);
  expect(tariff({ input: 1000, output: 0 })).toBeCloseTo(0.001, 6);
  expect(tariff({ input: 1000, output: 0, cacheWrite: 1000 })).toBeCloseTo(0.00125, 6);
});
