import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readCases } from "#features/evals/read-cases.ts";
import { packagePath } from "#platform/base/config.ts";
import { saveDraft } from "../support/flow-edits.ts";
import { replyingWith } from "../support/model-server.ts";
import { addTable, upload } from "../support/tables.ts";
import { MAILS, startShop } from "./scripted-shop.ts";
import { shop, WITH_NO_AGENT } from "./shop.ts";

async function evaluate(app) {
  const { id } = await app.call("startEval", { flowId: app.flowId });
  await app.settle();
  const { cases } = await app.call("getEval", { id });
  return Object.fromEntries(cases.map(({ name, result }) => [name, result.misses]));
}

test("a saved case expects the requests and the route, passes on the same flow, and fails where the route changes", async () => {
  const labelled = { hours: { ...shop().steps.hours, next: "label" }, label: { kind: "label", label: "Hours" } };
  const { app, write } = await startShop({ flow: shop(labelled) });
  await write(MAILS);
  const expected = {};
  for (const { id: conversationId, subject } of await app.conversations())
    expected[subject] = (await app.call("saveCase", { conversationId })).expected;

  expect(expected).toMatchObject({
    one: { category: "hours", also: [], route: "workflow" },
    joint: {
      category: "status",
      also: ["hours"],
      route: "workflow",
      effects: Array(2).fill({ kind: "reply", automatic: false }),
    },
    rest: { category: "hours", also: [null], route: "agent", effects: [{ kind: "agent" }, { kind: "reply" }] },
    noRow: { category: "status", route: "agent", effects: [{ kind: "agent" }] },
    partial: { also: ["legal"], route: "person" },
    upset: { also: [], route: "agent" },
  });
  expect(Object.values(await evaluate(app)).flat()).toEqual([]);

  await saveDraft(app, shop({ ...labelled, ...WITH_NO_AGENT }));
  const toPerson = expect.arrayContaining([{ check: "route", expected: "agent", got: "person" }]);
  expect(await evaluate(app)).toEqual({
    one: [],
    joint: [],
    partial: [],
    rest: toPerson,
    noRow: toPerson,
    upset: toPerson,
  });
});

test("a file can expect further requests in any order, or none, and a route that exists", async () => {
  const { app } = await startShop();
  const rows = [
    "name,text,category,also,route",
    `turned,${MAILS.joint},hours,status,Workflow`,
    `unknown,${MAILS.rest},hours,otherwise,agent`,
    `alone,${MAILS.partial},hours,none,`,
  ];
  await upload(app, "importCases", { flowId: app.flowId, name: "cases.csv" }, rows.join("\n"));
  expect(await evaluate(app)).toEqual({
    turned: [],
    unknown: [],
    alone: [{ check: "also", expected: null, got: "legal" }],
  });
  await expect(readCases(Buffer.from("text,route\nHello,robot"), { name: "cases.csv" })).rejects.toThrow(
    /Case 1.*route/,
  );
});

test("the starter passes its shipped cases when the model reads them right, and not when it sees one request only", async () => {
  const file = readFileSync(packagePath("evals/shop-support.jsonl"), "utf8");
  const cases = file.trim().split("\n").map(JSON.parse);
  const { app, model } = await startShop({
    flow: JSON.parse(readFileSync(packagePath("workflows/shop-support.en.json"), "utf8")),
  });
  await addTable(app, readFileSync(packagePath("evals/shop-orders.csv")), { name: "shop-orders" });
  await upload(app, "importCases", { flowId: app.flowId, name: "cases.jsonl" }, file);
  const reading =
    (whole) =>
    ({ tools, user }) => {
      if (tools.length > 0) return replyingWith("We will see to it.");
      const { name, category, also } = cases.find(({ text }) => user.includes(text.slice(-30)));
      const [main, ...further] = [category, ...also].map((one) => one ?? "none of these");
      return { json: { category: main, ...(whole && { also: further, upset: /upset|naštvaný/.test(name) }) } };
    };
  const failed = async () => Object.entries(await evaluate(app)).filter(([, misses]) => misses.length > 0);

  model.script = reading(true);
  expect(await failed()).toEqual([]);
  model.script = reading(false);
  expect(await failed()).toHaveLength(8);
});
