import { expect, test } from "vitest";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { splitOff } from "#engine/flow/split-off.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { perform } from "#server/operations/perform.ts";
import { MAILS, startShop } from "../deciding/scripted-shop.ts";
import { shop, triage } from "../deciding/shop.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { publish, replay, saveDraft } from "../support/flow-edits.ts";

const saying = (template, more = {}) => ({
  ...flowOf({ tell: { kind: "reply", template, ...more } }),
  name: "Greeting",
});
const calling = (flow) => flowOf({ Greet: { kind: "call", flow } });
const inFile = (flow) => Buffer.from(JSON.stringify(flow)).toString("base64");

async function withGreeting(definition = saying("First.")) {
  const app = await startApp();
  const { id } = await app.call("createFlow", { definition });
  const greeting = { ...app, flowId: id };
  await publish(greeting, definition);
  await publish(app, calling({ id }));
  let senders = 0;
  async function answer() {
    await app.receive({ text: `Hello ${senders}`, from: `dana${senders++}@example.com` });
    await app.settle();
    return (await app.drafts()).at(-1).text;
  }
  return { app, id, greeting, answer };
}

test("a newer version is offered and never taken by itself, and a rollback returns to the earlier one", async () => {
  const { app, id, greeting, answer } = await withGreeting();
  await publish(greeting, saying("Second."));
  expect(await answer()).toBe("First.");
  const caller = await app.call("getFlow", { id: app.flowId });
  expect(caller).toMatchObject({ unpublished: false, problems: [{ code: "newer-version", step: "Greet" }] });
  expect((await app.call("listFlowCallers", { id })).items).toEqual([{ id: app.flowId, name: "Test", version: 1 }]);

  expect((await replay(app, calling({ id, version: 2 }))).changedCount).toBe(1);
  await publish(app, calling({ id, version: 2 }));
  expect(await answer()).toBe("Second.");
  expect(await app.call("rollBackFlow", { id: app.flowId, number: caller.published.number })).toMatchObject({
    held: 1,
  });
  expect(await answer()).toBe("First.");
});

test("a flow cannot call the flow that calls it, nor start with When called while it has a mailbox", async () => {
  const { app, greeting } = await withGreeting();
  await expect(publish(greeting, calling({ id: app.flowId }))).rejects.toThrow("would call itself");
  await expect(publish(app, flowOf({ start: { kind: "called" } }))).rejects.toThrow(
    "works only when another flow calls",
  );
});

test("a mailbox cannot be given a flow that is made to be called", async () => {
  const { app, id } = await withGreeting(flowOf({ start: { kind: "called", next: "tell" }, ...saying("Hi.").steps }));
  await expect(app.call("setMailboxFlow", { id: app.mailboxId, flow: { id } })).rejects.toThrow("works only when");
});

test("a flow that is called cannot be deleted, and old versions of its callers outlive it", async () => {
  const { app, id, answer } = await withGreeting();
  const { published } = await app.call("getFlow", { id: app.flowId });
  await saveDraft(app, saying("Our own."));
  await expect(app.call("deleteFlow", { id })).rejects.toThrow('is called by "Greeting"');
  await publish(app, saying("Our own."));
  await app.call("deleteFlow", { id });
  await app.call("rollBackFlow", { id: app.flowId, number: published.number });
  expect(await answer()).toBe("First.");
});

test("an exported file runs with no database, and elsewhere its call is a copy that can become a flow", async () => {
  const { app, id } = await withGreeting();
  const { content } = (await app.call("exportFlow", { id: app.flowId })).download;
  const file = readFlow(Buffer.from(content));
  expect((await triage(file)).reply.text).toBe("First.");
  const imported = async (where, flow) =>
    (await where.call("importFlow", { file: inFile(flow) })).definition.steps.Greet.flow;
  expect(await imported(app, file)).toMatchObject({ id, version: 1 });

  const elsewhere = await startApp();
  const { format, ...copy } = saying("First.");
  expect(await imported(elsewhere, file)).toEqual(copy);
  const saved = await elsewhere.call("createCalledFlow", { id: elsewhere.flowId, definition: { format, ...copy } });
  expect(saved).toMatchObject({ ...copy, version: 1 });
  // A copy that was edited in the file keeps the edit, and no longer passes for that version.
  expect(await imported(app, JSON.parse(content.replace("First.", "Forged.")))).toEqual({
    ...copy,
    steps: saying("Forged.").steps,
  });
});

test("another mailbox's flow and its files cannot be called until it is shared, and its pin outlasts the sharing", async () => {
  const { app, id, greeting } = await withGreeting();
  await app.store.db.insert(mailboxes).values({ ...newMailbox("sales@shop.example"), id: "sales" });
  const actor = { ...PERSON, id: "petr", userId: "petr", mailboxIds: ["sales"] };
  const call = (operation, input = {}) => app.call(operation, input, actor);
  const petr = { call, flowId: (await call("createFlow")).id };
  const upload = { store: app.store, actor: PERSON, upload: [Buffer.from("Figures")] };
  const attaching = saying("Second.", {
    attachments: [(await perform("uploadFlowFile", { name: "a.txt" }, upload)).id],
  });
  await publish(greeting, attaching);

  expect((await call("flowResources", { id: petr.flowId })).flows).toEqual([]);
  await expect(saveDraft(petr, calling({ id, version: 1 }))).rejects.toThrow("does not exist, or you have no access");
  const { format: _, ...copy } = attaching;
  expect((await saveDraft(petr, calling(copy))).problems).toMatchObject([{ code: "file-missing", step: "Greet" }]);

  await app.call("shareFlow", { id, shared: true });
  const { definition, problems } = await saveDraft(petr, calling({ id }));
  expect([definition, problems]).toEqual([calling({ id, version: 2, ...copy }), []]);
  expect((await call("listFlowCallers", { id })).items.map((one) => one.id)).toEqual([petr.flowId]);

  await app.call("shareFlow", { id, shared: false });
  await publish(greeting, saying("Third."));
  expect(await saveDraft(petr, { ...definition, name: "Sales" })).toMatchObject({
    definition: { steps: definition.steps },
    problems: [],
  });
});

test("steps made into a flow keep what they have learned, replay finds no change, and live mail gets its joint reply", async () => {
  const { app, write } = await startShop();
  await write({ one: MAILS.one, joint: MAILS.joint });
  const { part, calling } = splitOff(shop(), ["sort", "find", "look", "status", "hours"], "Shop", (text) => text);
  const mailboxOnly = { ...PERSON, mailboxIds: [app.mailboxId] };
  const copy = await app.call("createCalledFlow", { id: app.flowId, definition: part });
  expect(await app.call("getFlow", { id: copy.id }, mailboxOnly)).toMatchObject({
    changeable: true,
    unpublished: false,
  });
  expect(await replay(app, calling(copy))).toMatchObject({ done: 2, changedCount: 0, neededCalls: 0 });

  await publish(app, calling(copy));
  const taught = await app.store.db.select().from(learnedExamples);
  expect(taught.map(({ step }) => step)).toEqual(["Shop › sort", "Shop › sort"]);
  await write({ again: `${MAILS.joint} Thanks.` });
  const draft = (await app.drafts()).at(-1);
  expect(draft.text).toMatch(/is shipped\.\s+We are open/);
  const [{ run }] = (await app.conversations()).filter(({ subject }) => subject === "again");
  const { steps } = await app.call("getRunTrial", { runId: run.id });
  expect(steps.map(({ step }) => step)).toEqual(
    ["sort", "find", "look", "status", "hours"].map((step) => `Shop › ${step}`),
  );
  const topic = { id: app.flowId, step: "Shop › sort", category: "hours", route: "person" };
  await expect(app.call("switchTopic", topic)).rejects.toThrow('a step of the called flow "Shop"');
});
