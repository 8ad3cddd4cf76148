import { expect, test } from "vitest";
import { lookupPort } from "#features/tables/lookup-port.ts";
import { lookupKeys, lookupTables } from "#features/tables/schema.ts";
import { shortHash } from "#platform/base/hash.ts";
import { flowOf, startApp } from "../support/app.ts";
import { addTable } from "../support/tables.ts";

const itemsOf = async (app, key, address = "dana@example.com") =>
  (await lookupPort(app.store, address, { mailboxId: app.mailboxId }).table("orders", { column: "order", key })).map(
    ({ item }) => item,
  );
const tableOf = (keys) =>
  ["Order;E-mail;Item", ...Object.entries(keys).map(([item, key]) => `${key};dana@example.com;${item}`)].join("\n");

test.each([[{}], [{ public: true }]])("a key is found however a spreadsheet wrote it (%j)", async (access) => {
  const app = await startApp();
  const keys = {
    pot: "501.0",
    cup: "000502",
    tin: "20,503",
    lid: "12.3.2026",
    jar: "007",
    mug: "7",
    box: "1.10",
    bag: "ORDER-504",
  };
  await addTable(app, tableOf(keys), access);
  const asked = ["501", "502", "000502", "20503", "2026-03-12", "007", "7", "1.1", "504", "ORDER-501"];
  expect(await Promise.all(asked.map(async (key) => String(await itemsOf(app, key))))).toEqual([
    "pot",
    "cup",
    "cup",
    "tin",
    "lid",
    "jar",
    "mug",
    "",
    "bag",
    "pot",
  ]);
});

test("a public table that was indexed by its cells as written is still found", async () => {
  const app = await startApp();
  await addTable(app, tableOf({ pot: "501.0", cup: "000502" }), { public: true });
  const [{ batch }] = await app.store.db.select().from(lookupTables);
  await app.store.db.delete(lookupKeys);
  const stored = ["order 501.0", "order 000502"].map((key, position) => ({ batch, position, key: shortHash(key) }));
  await app.store.insertAll(lookupKeys, stored);
  expect(await Promise.all(["501.0", "501", "000502"].map((key) => itemsOf(app, key)))).toEqual([
    ["pot"],
    ["pot"],
    ["cup"],
  ]);
});

test("an address owns its rows whether its domain is written with accents or in punycode", async () => {
  const app = await startApp();
  await addTable(
    app,
    "Order;E-mail;Item\n1;eva@háčky.example;pot\n1;eva@xn--hky-ela4t.example;cup\n1;eva@háčky.example, eva@xn--hky-ela4t.example;tin",
  );
  for (const address of ["eva@háčky.example", "eva@xn--hky-ela4t.example"])
    expect(await itemsOf(app, "1", address)).toEqual(["pot", "cup", "tin"]);
  expect(await itemsOf(app, "1", "eva@hacky.example")).toEqual([]);
});

test("a key of the sender's own rows needs no label, and another customer's key is no evidence", async () => {
  const app = await startApp({
    flow: flowOf({
      find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
      look: { kind: "lookup", table: "orders", column: "order", key: "number", next: "tell" },
      tell: { kind: "reply", template: "Your {{ row.item }} is on its way." },
    }),
  });
  await addTable(app, tableOf({ pot: "PLMNBV34" }));
  await app.receive(
    ["dana@example.com", "petr@example.cz"].map((from) => ({ from, text: `Any news of PLMNBV34? ${from}` })),
  );
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([
    { to: "dana@example.com", text: expect.stringContaining("Your pot") },
  ]);
  expect(JSON.stringify(await app.conversations(undefined, "petr"))).toContain("value-not-found");
});
