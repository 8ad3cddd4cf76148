import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { lookupPort } from "#features/tables/lookup-port.ts";
import { refreshDueTables } from "#features/tables/refresh.ts";
import { lookupKeys, lookupRows, lookupTables } from "#features/tables/schema.ts";
import { guardedFetch } from "#platform/net/fetch.ts";
import { startApp } from "../support/app.ts";
import { addTable, ORDERS, upload } from "../support/tables.ts";
import { startWebServer } from "../support/web-server.ts";

const statusOf = async (app, key) =>
  (
    await lookupPort(app.store, "dana@example.com", { mailboxId: app.mailboxId }).table("orders", {
      column: "order",
      key,
    })
  ).map(({ status }) => status);

test("a sender's own keys are read once, however many branches make the same look-up", async () => {
  const app = await startApp();
  await addTable(app, ORDERS);
  const look = { kind: "lookup", table: "orders", column: "order", key: "number" };
  const flow = { steps: { one: look, other: look } };
  const port = lookupPort(app.store, "dana@example.com", { mailboxId: app.mailboxId, flow });
  expect(await port.ownKeys("number")).toEqual(["2026001", "2026002"]);
});

test("a table must be pinned to an address column or declared public", async () => {
  const app = await startApp();
  await expect(upload(app, "saveTable", { name: "orders" }, ORDERS)).rejects.toThrow("declare the table public");
  await expect(addTable(app, ORDERS, { addressColumn: "status" })).rejects.toThrow("holds no e-mail address");
  const { id } = await addTable(app, ORDERS, { public: true });
  expect(await statusOf(app, "#2026 003")).toEqual(["delivered"]);
  await expect(addTable(app, ORDERS, { name: "ORDERS" })).rejects.toThrow("already is a table");

  await addTable(app, ORDERS, { id });
  expect([await statusOf(app, "2026003"), await statusOf(app, "2026001")]).toEqual([[], ["shipped"]]);
  await app.call("deleteTable", { id });
  expect(await app.store.db.select().from(lookupRows)).toEqual([]);
});

test("a large table is read in a thread and stored in steps, and a look-up never meets half of it", async () => {
  const app = await startApp();
  const rows = Array.from({ length: 1100 }, (_, at) => at + 1);
  const fileOf = (status) => `order,e-mail,status\n${rows.map((at) => `${at},dana@example.com,${status}\n`).join("")}`;
  const { id, rowCount } = await addTable(app, fileOf("packed"), { public: true });
  expect([rowCount, await statusOf(app, "1100")]).toEqual([1100, ["packed"]]);

  const seen = new Set();
  const insertAll = app.store.insertAll;
  app.store.insertAll = async (table, added) => {
    await insertAll(table, added);
    if (table === lookupRows) seen.add(String([await statusOf(app, "1"), await statusOf(app, "1100")]));
  };
  await addTable(app, fileOf("shipped today"), { id });
  expect([...seen, await statusOf(app, "1100")]).toEqual(["packed,packed", ["shipped today"]]);
  expect([await app.store.db.$count(lookupRows), await app.store.db.$count(lookupKeys)]).toEqual([1100, 0]);

  const { problem } = await upload(app, "previewTable", {}, `${fileOf("lost on the way")}1,2,3,4\n`);
  expect(problem).toMatchObject({ code: "table-row-too-wide", values: { row: 1102 } });
});

test("a table is refreshed when it is due, and keeps its rows when that fails", async () => {
  let answer = { body: ORDERS };
  const shop = await startWebServer(() => answer);
  const app = await startApp({ env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
  await addTable(app, "", { url: `${shop.url}/export?token=hidden` });
  async function anHourLater(next) {
    answer = next;
    await app.store.db.update(lookupTables).set({ checkedAt: Date.now() - 3_600_000 });
    await refreshDueTables(app.store);
    return [await statusOf(app, "2026001"), (await app.call("listTables")).items[0].problem?.code];
  }
  await refreshDueTables(app.store);
  expect(shop.requests).toHaveLength(1);

  expect(await anHourLater({ status: 500 })).toEqual([["shipped"], "host-failing"]);
  expect(await anHourLater({ body: "<html>Sign in" })).toEqual([["shipped"], "table-not-a-table"]);
  expect(await anHourLater({ body: ORDERS.split("\n")[0] })).toEqual([["shipped"], "table-empty"]);
  expect(await anHourLater({ body: ORDERS.replace("Status", "State") })).toEqual([["shipped"], "table-no-column"]);
  expect(await anHourLater({ body: ORDERS.replace("shipped", "lost") })).toEqual([["lost"], undefined]);
  expect(await app.store.db.select().from(lookupRows)).toHaveLength(3);
  expect(JSON.stringify([await app.call("listTables"), await app.store.db.select().from(lookupTables)])).not.toContain(
    "hidden",
  );
});

test("a private host is reached only once it is allowed, by address, by name or through a redirect", async () => {
  const inner = await startWebServer(() => ({ body: "inside" }));
  const outer = await startWebServer(() => ({ status: 302, headers: { location: inner.url } }));
  const app = await startApp({ env: { SORTROOM_ALLOWED_HOSTS: outer.host } });
  for (const url of [inner.url, `http://localhost:${inner.port}`, outer.url])
    await expect(guardedFetch(app.store, url)).rejects.toThrow("private network");
  expect(inner.requests).toEqual([]);

  await app.call("allowHost", { host: inner.url });
  await app.call("saveSecret", { name: "key", host: outer.host, use: "header", header: "X-Key", value: "s3cret" });
  expect(await (await guardedFetch(app.store, outer.url, { secret: "key" })).text()).toBe("inside");
  expect([outer.requests.at(-1).headers["x-key"], inner.requests[0].headers["x-key"]]).toEqual(["s3cret", undefined]);
  await expect(guardedFetch(app.store, inner.url, { secret: "key" })).rejects.toThrow("No secret named");
  await expect(guardedFetch(app.store, inner.url, { publicOnly: true })).rejects.toThrow("private network");
  expect(JSON.stringify(await app.call("httpSettings"))).not.toContain("s3cret");
});

test("a slow, huge or circling answer is cut off with the reason", async () => {
  const answers = {
    "/huge": { headers: { "content-encoding": "gzip" }, body: gzipSync(Buffer.alloc(3_000_000)) },
    "/circle": { status: 302, headers: { location: "/circle" } },
  };
  const server = await startWebServer(({ url }) => answers[url]);
  const { store } = await startApp({ env: { SORTROOM_ALLOWED_HOSTS: server.host } });
  await expect(guardedFetch(store, `${server.url}/slow`, { timeout: 50 })).rejects.toThrow("did not answer in time");
  await expect((await guardedFetch(store, `${server.url}/huge`)).text()).rejects.toThrow("over the limit");
  await expect(guardedFetch(store, `${server.url}/circle`)).rejects.toThrow("redirects too often");
});
