import { expect, test } from "vitest";
import { publishFlow } from "#features/flows/publish.ts";
import { lookupRows } from "#features/tables/schema.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { secondMailbox } from "../support/sharing.ts";
import { addTable, ORDERS } from "../support/tables.ts";
import { startWebServer } from "../support/web-server.ts";

const STATUS = {
  find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
  look: { kind: "lookup", table: "orders", column: "order", key: "number", next: "tell" },
  tell: { kind: "reply", template: "It is {{ row.status }}." },
};
const IN_USE = 'would break the published flow "Test"';
const publishWithout = (app) => publishFlow(app.store, app.flowId, flowOf({ ask: { kind: "person" } }), PERSON);

test("no change to a table may break the published flow that uses it, and each refusal names the flow", async () => {
  const app = await startApp({ flow: flowOf(STATUS) });
  const { id } = await addTable(app);
  const sellers = ORDERS.replace("Total", "Total,Seller").replace(/(\d"?)\n/g, "$1,eva@shop.example\n");
  for (const change of [
    () => app.call("deleteTable", { id }),
    () => addTable(app, ORDERS, { id, name: "sales" }),
    () => addTable(app, ORDERS.replace("Status", "State"), { id }),
    () => addTable(app, ORDERS.replace("Order", "Number"), { id }),
    () => addTable(app, sellers, { id, addressColumn: "seller" }),
    () => addTable(app, ORDERS, { id, public: true }),
    async () => app.call("shareTable", { id, mailboxIds: [(await secondMailbox(app)).id] }),
  ])
    await expect(change()).rejects.toThrow(IN_USE);
  expect(await app.store.db.select().from(lookupRows)).toHaveLength(3);

  await addTable(app, ORDERS.replace("Total", "Sum"), { id, name: "ORDERS" });
  await app.receive({ text: "Where is order 2026001?" });
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([{ text: expect.stringContaining("It is shipped.") }]);
  await publishWithout(app);
  expect(await app.call("deleteTable", { id })).toEqual({ deleted: true });
});

test("a table stays while a run on an older version may still reach it", async () => {
  const first = { kind: "reply", template: "We are looking into it.", next: "find" };
  const app = await startApp({ flow: flowOf({ first, ...STATUS }) });
  const { id } = await addTable(app);
  await app.receive({ text: "Where is order 2026001?" });
  await app.settle();
  await publishWithout(app);
  await expect(app.call("deleteTable", { id })).rejects.toThrow('still waits on an older version of "Test"');

  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  await app.call("deleteTable", { id });
});

test("a secret or a tool server that a published flow uses cannot be deleted or moved away", async () => {
  const look = { kind: "lookup", source: "http", url: "https://erp.example/me", secret: "erp", next: "agent" };
  const agent = { kind: "agent", instructions: "Help.", servers: ["crm"] };
  const app = await startApp({ flow: flowOf({ look, agent }) });
  const server = await startWebServer(() => ({ status: 404 }));
  await app.call("saveSecret", { name: "erp", host: "erp.example", value: "old" });
  await app.call("saveToolServer", { name: "crm", url: server.url });
  const mailboxIds = [(await secondMailbox(app)).id];
  for (const [name, input] of [
    ["deleteSecret", { name: "erp" }],
    ["saveSecret", { name: "erp", host: "other.example", value: "new" }],
    ["shareSecret", { name: "erp", mailboxIds }],
    ["deleteToolServer", { name: "crm" }],
    ["shareToolServer", { name: "crm", mailboxIds }],
  ])
    await expect(app.call(name, input)).rejects.toThrow(IN_USE);

  await app.call("saveSecret", { name: "erp", host: "erp.example", value: "new" });
  await publishWithout(app);
  await app.call("deleteSecret", { name: "erp" });
  await app.call("deleteToolServer", { name: "crm" });
});

test("a secret stays while a table is refreshed with it, or a webhook waits to be sent with it", async () => {
  const shop = await startWebServer(() => ({ body: ORDERS }));
  const hook = { kind: "webhook", url: shop.url, secret: "shop" };
  const app = await startApp({ flow: flowOf({ hook }), env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
  await app.call("saveSecret", { name: "shop", host: shop.host, value: "key" });
  const { id } = await addTable(app, "", { url: shop.url, secret: "shop" });
  await app.receive({ text: "Hello" });
  await app.settle();
  await publishWithout(app);
  await expect(app.call("deleteSecret", { name: "shop" })).rejects.toThrow('The table "orders" is refreshed with');
  await app.call("deleteTable", { id });
  await expect(app.call("deleteSecret", { name: "shop" })).rejects.toThrow("still waits");
});
