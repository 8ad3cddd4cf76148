import { expect, test } from "vitest";
import { knowledgeDocuments } from "#features/knowledge/schema.ts";
import { lookupPort } from "#features/tables/lookup-port.ts";
import { lookupTables } from "#features/tables/schema.ts";
import { startAgent } from "../support/agent.ts";
import { flowOf, startApp } from "../support/app.ts";
import { calling, replyingWith } from "../support/model-server.ts";
import { secondMailbox } from "../support/sharing.ts";
import { addTable, ORDERS, upload } from "../support/tables.ts";
import { startWebServer } from "../support/web-server.ts";

const NOTE = { title: "Discounts", text: "Staff get a discount of 40 percent." };
const SKILL = { name: "haggling", description: "When they ask for less", instructions: "Offer a tenth." };
const rowsFor = (app, mailboxId) => lookupPort(app.store, "dana@example.com", { mailboxId }).table("orders");

test("an editor who is kept to a later mailbox neither sees nor changes what the first one had", async () => {
  const app = await startApp();
  const table = await addTable(app);
  const note = await app.call("saveKnowledge", NOTE);
  const draft = await app.call("saveKnowledgeDraft", { title: "Proposed", text: "A discount for all." });
  await app.call("saveSkill", SKILL);
  await upload(app, "uploadKnowledge", { name: "terms.txt" }, "First terms");
  const { editor } = await secondMailbox(app);

  for (const name of ["listTables", "listKnowledge", "searchKnowledge", "listKnowledgeDrafts", "listSkills"])
    expect([name, (await app.call(name, { q: "discount" }, editor)).items]).toEqual([name, []]);
  for (const [name, input] of [
    ...["sampleTable", "refreshTable", "deleteTable"].map((name) => [name, table]),
    ["shareTable", { id: table.id, mailboxIds: editor.mailboxIds }],
    ...["getKnowledge", "deleteKnowledge"].map((name) => [name, note]),
    ...["saveKnowledge", "saveKnowledgeDraft"].map((name) => [name, { ...NOTE, id: note.id, revision: 1 }]),
    ...["acceptKnowledgeDraft", "dismissKnowledgeDraft"].map((name) => [name, draft]),
    ["deleteSkill", SKILL],
    ["saveSkill", { ...SKILL, replaces: SKILL.name }],
    ["saveKnowledge", { ...NOTE, mailboxIds: [app.mailboxId] }],
  ])
    await expect(app.call(name, input, editor), name).rejects.toMatchObject({ kind: "missing" });
  const replacement = { id: table.id, name: "orders", public: true };
  await expect(upload(app, "saveTable", replacement, ORDERS, editor)).rejects.toMatchObject({ kind: "missing" });

  await upload(app, "uploadKnowledge", { name: "terms.txt", replace: true }, "Second terms", editor);
  expect((await app.call("searchKnowledge", { q: "terms" })).items).toHaveLength(2);
  expect(await app.call("saveKnowledgeDraft", NOTE, editor)).toMatchObject({ status: "draft" });
});

test("sharing is explicit: it takes a choice, lets the other mailbox read, and leaves changes to those who have both", async () => {
  const app = await startApp();
  const sales = await secondMailbox(app);
  await expect(addTable(app)).rejects.toThrow("which mailboxes");
  const { id } = await addTable(app, ORDERS, { mailboxIds: [app.mailboxId] });
  await addTable(app, ORDERS, { id });
  await expect(rowsFor(app, sales.id)).rejects.toThrow("not shared with this mailbox");

  await app.call("shareTable", { id, mailboxIds: [app.mailboxId, "Sales@shop.example"] });
  expect(await rowsFor(app, sales.id)).toHaveLength(2);
  expect((await app.call("sampleTable", { id }, sales.editor)).rows).toHaveLength(3);
  await expect(app.call("deleteTable", { id }, sales.editor)).rejects.toMatchObject({ kind: "forbidden" });
  await expect(app.call("saveKnowledge", { ...NOTE, mailboxIds: ["*"] }, sales.editor)).rejects.toMatchObject({
    kind: "forbidden",
  });
});

test("what was stored with no choice goes on serving the mailboxes that it served, and no later one", async () => {
  const app = await startApp();
  const { id } = await addTable(app);
  await app.call("saveKnowledge", NOTE);
  await app.call("saveKnowledge", { title: "Hours", text: "No discount at night.", mailboxIds: ["*"] });
  await app.store.db.update(lookupTables).set({ mailboxIds: null });
  expect(await rowsFor(app, app.mailboxId)).toHaveLength(2);

  const sales = await secondMailbox(app);
  expect(await rowsFor(app, app.mailboxId)).toHaveLength(2);
  await expect(rowsFor(app, sales.id)).rejects.toThrow("not shared");
  expect((await app.call("searchKnowledge", { q: "discount" }, sales.editor)).items).toMatchObject([
    { title: "Hours" },
  ]);

  for (const table of [lookupTables, knowledgeDocuments]) await app.store.db.update(table).set({ mailboxIds: null });
  expect(await rowsFor(app, sales.id)).toHaveLength(2);
  expect((await app.call("listKnowledge", {}, sales.editor)).total).toBe(2);
  await expect(app.call("sampleTable", { id }, sales.editor)).rejects.toMatchObject({ kind: "forbidden" });
});

test("an agent is given only its own mailbox's knowledge and skills, however well another's match", async () => {
  const { app, outcome, turns } = await startAgent([
    calling("search_knowledge", { query: "staff discount" }),
    replyingWith("No."),
  ]);
  for (const copy of [1, 2, 3, 4]) await app.call("saveKnowledge", { ...NOTE, title: `Staff discount ${copy}` });
  await app.call("saveSkill", SKILL);
  const sales = await secondMailbox(app);
  await app.call("saveKnowledge", { title: "Prices", text: "We give no discount." }, sales.editor);
  await sales.serveFlow();
  await app.receive({ to: "sales@shop.example" }, { mailboxId: sales.id });
  await outcome();
  expect(turns()[1].results[0]).toContain("We give no discount.");
  expect(JSON.stringify(turns())).not.toMatch(/40 percent|haggling/);
});

test("another mailbox's tool server is not offered to an agent", async () => {
  const { app, outcome } = await startAgent([replyingWith("Hello.")], { shop: true });
  const sales = await secondMailbox(app);
  await sales.serveFlow();
  await app.receive({ to: "sales@shop.example" }, { mailboxId: sales.id });
  expect((await outcome()).handOver.code).toBe("not-shared");
});

test.each([
  ["lookup", { source: "http", access: "public" }],
  ["webhook", { send: "automatic" }],
])("another mailbox's secret is sent by no %s and no table", async (kind, settings) => {
  const erp = await startWebServer(() => ({ body: "{}" }));
  const flow = flowOf({ call: { kind, url: erp.url, secret: "erp", ...settings } });
  const app = await startApp({ flow, env: { SORTROOM_ALLOWED_HOSTS: erp.host } });
  await app.call("saveSecret", { name: "erp", host: erp.host, value: "key" });
  const sales = await secondMailbox(app);
  await sales.serveFlow();
  await app.receive({ to: "sales@shop.example" }, { mailboxId: sales.id });
  await app.settle();
  await expect(upload(app, "previewTable", { url: erp.url, secret: "erp" }, "", sales.editor)).rejects.toThrow(
    "not shared",
  );
  expect(erp.requests).toEqual([]);

  await app.receive({ text: "To the first mailbox" });
  await app.settle();
  expect(erp.requests).toHaveLength(1);
});
