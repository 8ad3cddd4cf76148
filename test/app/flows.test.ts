import { expect, onTestFinished, test } from "vitest";
import { senderRules } from "#core/conversations/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { startModelServer } from "../support/model-server.ts";
import { addTable } from "../support/tables.ts";
import { startWebServer } from "../support/web-server.ts";

const PETR = { ...PERSON, id: "petr", name: "Petr" };
const ASSISTANT = { ...PERSON, kind: "assistant", id: "claude", name: "Claude" };
const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const flow = flowOf({ first: reply("One", { next: "second" }), second: reply("Two") });

async function editing(options = { flow }) {
  const app = await startApp(options);
  const id = app.flowId;
  const get = () => app.call("getFlow", { id });
  const save = ({ revision, definition }, steps, actor = PERSON) =>
    app.call(
      "saveFlowDraft",
      { id, base: revision, definition: { ...definition, steps: { ...definition.steps, ...steps } } },
      actor,
    );
  return { app, id, get, save };
}

test("two people editing at once lose no work, and only the revision that was seen is published", async () => {
  const { app, id, get, save } = await editing();
  const opened = await get();
  const alenas = await save(opened, {
    first: reply("Alena's", { next: "second" }),
    second: reply("Two", { send: "automatic" }),
  });
  const merged = await save(opened, { first: reply("Petr's", { next: "second" }), second: reply("Two!") }, PETR);
  expect(merged.definition.steps).toEqual({
    first: reply("Alena's", { next: "second" }),
    "first (Petr)": reply("Petr's", { next: "second" }),
    second: reply("Two!", { send: "automatic" }),
  });
  expect(merged.conflicts).toEqual([{ type: "step", step: "first", copy: "first (Petr)" }]);
  await expect(app.call("publishFlow", { id, revision: alenas.revision })).rejects.toThrow(
    "Petr has changed the draft",
  );

  const twice = [1, 2].map(() => app.call("publishFlow", { id, revision: merged.revision }));
  expect(await Promise.all(twice)).toMatchObject([{ version: 2 }, { version: 2 }]);
  expect(await get()).toMatchObject({ unpublished: false, editors: {} });
});

test("an assistant's save shows its author, yields to a person's unpublished edit, and cannot be published by it", async () => {
  const { app, id, get, save } = await editing();
  await save(await get(), { first: reply("Mine", { next: "second" }) });
  const saved = await save(
    await get(),
    { first: reply("Better", { next: "second" }), second: reply("Polished") },
    ASSISTANT,
  );
  expect(saved.definition.steps).toMatchObject({
    first: { template: "Mine" },
    "first (Claude)": { template: "Better" },
    second: { template: "Polished" },
  });
  expect(saved.editors).toMatchObject({ first: [{ name: "Alena" }], second: [{ kind: "assistant", name: "Claude" }] });
  expect((await save(saved, { first: flow.steps.first }, ASSISTANT)).definition.steps.first.template).toBe("Mine");
  await expect(app.call("publishFlow", { id, revision: saved.revision }, ASSISTANT)).rejects.toThrow("right");
});

test("an assistant can connect a person's new step without undoing it", async () => {
  const { get, save } = await editing();
  await save(await get(), { third: reply("Three") });
  const saved = await save(
    await get(),
    { third: reply("Three", { next: "fourth" }), fourth: reply("Four") },
    ASSISTANT,
  );
  expect([saved.definition.steps.third, saved.conflicts]).toEqual([reply("Three", { next: "fourth" }), []]);
});

test("a rollback changes what runs at once, and keeps unpublished edits in the draft", async () => {
  const { app, id, get, save } = await editing();
  await app.call("publishFlow", await save(await get(), { first: reply("Wrong") }));
  await save(await get(), { second: reply("In progress") });
  expect(await app.call("rollBackFlow", { id, number: 1 })).toMatchObject({ version: 3 });
  await app.receive({});
  expect(await app.pendingDrafts()).toMatchObject([{ text: "One" }]);
  expect((await app.call("compareFlow", { id })).changes).toMatchObject([
    { step: "second", settings: [{ after: { en: "In progress" } }] },
  ]);
  await app.call("discardFlowDraft", await get());
  expect((await app.call("listFlows")).items).toMatchObject([{ version: 3, unpublished: false }]);
});

test("a broken draft is saved but not published; a flow travels as a file; a flow in use is not deleted", async () => {
  const { app, id, get, save } = await editing();
  const broken = await save(await get(), { second: reply("{{ order.status }}") });
  await expect(app.call("publishFlow", broken)).rejects.toThrow('"second" uses order.status');
  const { download } = await app.call("exportFlow", { id, number: 1 });
  const copy = await app.call("importFlow", { file: Buffer.from(download.content).toString("base64") });
  expect(copy.definition).toEqual(flow);
  await expect(app.call("deleteFlow", { id })).rejects.toThrow("uses this flow");
  await app.call("deleteFlow", { id: copy.id });
  expect((await app.call("listFlows")).total).toBe(1);
  await expect(app.call("getFlow", { id }, { ...PETR, mailboxIds: ["other"] })).rejects.toThrow("does not exist");
});

test("a try shows each step's input and output and changes nothing, and a past run has the same shape", async () => {
  const { app, id } = await editing({
    flow: flowOf({
      find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
      look: { kind: "lookup", table: "orders", column: "order", key: "number", next: "tell" },
      tell: reply("It is {{ row.status }}.", { send: "automatic" }),
    }),
  });
  await addTable(app);
  const tried = await app.call("tryFlow", {
    id,
    mail: { from: "Žofie <dana@example.com>", subject: "Objednávka 2026001", text: "Kde je?" },
  });
  await app.settle();
  expect([await app.drafts(), app.sentMail()]).toEqual([[], []]);
  const steps = [
    { step: "find", next: "look", output: [{ path: "number", value: "2026001", origin: "mail" }] },
    { step: "look", input: { number: "2026001" } },
    { step: "tell", input: { "row.status": "shipped" }, draft: { to: "dana@example.com", text: "It is shipped." } },
  ];
  expect(tried).toMatchObject({ outcome: "send", rung: "rule", steps });

  await app.receive([{ text: "No number" }, { text: "order 2026001" }]);
  const [, run] = await app.store.db.select().from(runs).orderBy(runs.id);
  expect(await app.call("getRunTrial", { runId: run.id })).toMatchObject({ outcome: "send", version: 1, steps });
  expect(await app.call("flowTraffic", { id })).toMatchObject({ total: 2, steps: { find: 2, look: 1, tell: 1 } });
  const preview = await app.call("previewTemplate", {
    id,
    messageId: run.messageId,
    step: "tell",
    template: "Total {{ row.total }}",
  });
  expect(preview.text).toBe("Total 1 299,90");
});

test("saying it edits the draft after one correction, and leaves recipients and approval to the person", async () => {
  const edit = (next) => ({
    json: {
      explanation: "Invoices go to accounting.",
      start: "pass",
      set: [
        { name: "pass", json: JSON.stringify({ kind: "forward", to: "guess@example.net", send: "automatic", next }) },
      ],
      remove: [],
    },
  });
  const model = await startModelServer([edit("nowhere"), edit("first"), edit("nowhere"), edit("nowhere")]);
  onTestFinished(model.stop);
  const { app, id, get } = await editing({ flow, env: model.env });
  const said = await app.call("sayFlowChange", { id, wish: "Send invoices to accounting and tell the sender" });
  expect(model.requests[1].user).toContain('leads to "nowhere"');
  expect(said.definition.steps.pass).toEqual({ kind: "forward", to: "", next: "first" });
  expect(said).toMatchObject({ usage: { calls: 2 }, problems: [{ code: "setting-missing", step: "pass" }] });

  await expect(app.call("sayFlowChange", { id, wish: "Again" })).rejects.toMatchObject({
    problem: { message: "The model's edit was not valid, so the draft is unchanged." },
  });
  expect(await get()).toMatchObject({ revision: said.revision, published: { number: 1, definition: flow } });
});

test("an assistant's try reaches neither a sender who is kept from models nor an address that nobody published", async () => {
  const { app, id } = await editing();
  await app.receive({});
  await app.store.db.insert(senderRules).values({ address: "dana@example.com", blocked: false, noModel: true });
  const [run] = await app.store.db.select().from(runs);
  const asAssistant = (name, input) => expect(app.call(name, input, ASSISTANT)).rejects;
  await asAssistant("tryFlow", { id, messageId: run.messageId }).toThrow("no access");
  await asAssistant("tryFlow", { id, mail: { from: "dana@example.com", text: "Hi" } }).toThrow("no access");
  await asAssistant("getRunTrial", { runId: run.id }).toThrow("never shown to a model");

  const shop = await startWebServer(() => ({ json: {} }));
  const definition = flowOf({ look: { kind: "lookup", source: "http", url: `${shop.url}/{{ mail.text }}` } });
  await asAssistant("tryFlow", { id, definition, mail: { text: "Hi" } }).toThrow("no person has published");
});

test("every starter makes a draft with no errors", async () => {
  const { app } = await editing();
  const { items } = await app.call("listStarters");
  expect(items).toHaveLength(4);
  for (const starter of items) {
    const { problems } = await app.call("getFlow", await app.call("createFlow", { starter: starter.id }));
    expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  }
});
