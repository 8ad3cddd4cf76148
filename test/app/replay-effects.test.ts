import { expect, onTestFinished, test } from "vitest";
import { replays } from "#features/replay/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { customer } from "../support/customers.ts";
import { edited, publish, renamed, replay, saveDraft } from "../support/flow-edits.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { addTable, upload } from "../support/tables.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      returns: { description: "Sending goods back", keywords: ["return"], next: "tell" },
      invoices: { description: "Bills", keywords: ["invoice"], next: "pass" },
    },
  },
  tell: { kind: "reply", template: "Hello {{ sender.name }}, we accept returns.", next: "pause" },
  pause: { kind: "wait", amount: 3, next: "remind", answered: "mood" },
  remind: { kind: "reply", template: "Did that help?" },
  mood: { kind: "classify", categories: { glad: { keywords: ["thanks"], next: "welcome" } } },
  welcome: { kind: "reply", template: "You are welcome." },
  pass: { kind: "forward", to: "books@example.com", next: "file" },
  file: { kind: "move", folder: "Archive" },
});
const TEXTS = ["May I return it?", "I want to return a mug", "My invoice, please", "Hello"];

async function startShop({ flow = FLOW, env = {}, texts = TEXTS } = {}) {
  const app = await startApp({ flow, env: { SORTROOM_LEARNING: "off", ...env } });
  await app.receive(texts.map((text, number) => ({ from: customer(number).from, text })));
  await app.settle();
  return app;
}

test("a replay lists every change to what would happen, once for all the mail that shares it", async () => {
  const app = await startShop();
  const NO = "Hello {{ sender.name }}, we accept NO returns.";
  for (const [edit, mails, change] of [
    [({ tell }) => (tell.template = NO), 2, { when: "now", before: { kind: "reply" }, after: { text: NO } }],
    [({ tell }) => (tell.send = "automatic"), 2, { before: { automatic: false }, after: { automatic: true } }],
    [({ file }) => (file.folder = "Trash"), 1, { before: { target: "Archive" }, after: { target: "Trash" } }],
    [({ pass }) => (pass.to = "eve@example.org"), 1, { after: { kind: "forward", target: "eve@example.org" } }],
    [({ pass }) => (pass.note = "Pay this."), 1, { after: { kind: "forward", text: "Pay this." } }],
    [({ pause }) => (pause.unit = "minutes"), 2, { after: { kind: "wait", duration: 180_000 } }],
    [({ remind }) => (remind.send = "automatic"), 2, { when: "time", after: { automatic: true } }],
    [({ pause }) => delete pause.next, 2, { when: "time", before: { text: "Did that help?" }, after: null }],
    [({ welcome }) => (welcome.template = "Bye."), 2, { when: "answer", after: { text: "Bye." } }],
    [({ mood }) => mood.categories.glad.keywords.push("but"), 2, { when: "answer", after: { kind: "sorting" } }],
  ]) {
    expect(await replay(app, edited(FLOW, edit))).toMatchObject({
      changedCount: mails,
      differences: [{ count: mails, changes: [change] }],
    });
  }
  expect(JSON.stringify(await app.store.db.select().from(replays))).not.toContain(customer(0).last);
});

test("a new attachment, and a value from another table, are changes too", async () => {
  const flow = flowOf({
    find: { kind: "lookup", table: "orders", next: "tell" },
    tell: { kind: "reply", template: "It is {{ row.status }}." },
  });
  const app = await startShop({ flow, texts: ["One", "Two"] });
  const rows = (...states) =>
    ["e-mail,status", ...states.map((one, at) => `${customer(at).address},${one}`)].join("\n");
  await addTable(app, rows("sent", "sent"));
  await addTable(app, rows("sent", "lost"), { name: "old orders" });
  const other = edited(flow, ({ find }) => (find.table = "old orders"));
  expect(await replay(app, other)).toMatchObject({ changedCount: 1, differences: [{ changes: [{ values: true }] }] });

  const { id } = await upload(app, "uploadFlowFile", { name: "terms.pdf" }, "%PDF");
  const attached = edited(flow, ({ tell }) => (tell.attachments = [id]));
  expect(await replay(app, attached)).toMatchObject({ changedCount: 2, fileNames: { [id]: "terms.pdf" } });
});

test("renaming steps and categories lists no mail, and asks the model nothing", async () => {
  const model = await startModelServer(() => sortingInto("returns"));
  onTestFinished(model.stop);
  const app = await startShop({ env: model.env });
  const { runId } = (await app.pendingDrafts()).find(({ kind }) => kind === "forward");
  await app.call("correctCategory", { id: runId, category: "invoices" });
  const names = { sort: "Topic", tell: "A", pause: "B", mood: "C", returns: "zpět", invoices: "bills", glad: "happy" };
  const flow = renamed(FLOW, names);
  const nothing = { changedCount: 0, unsureCount: 0, neededCalls: 0, wrongCount: 0 };
  expect(await replay(app, flow)).toMatchObject({ ...nothing, correctionsChecked: 1 });
  const reworded = edited(flow, ({ A }) => (A.template = "No."));
  expect(await replay(app, reworded)).toMatchObject({ changedCount: 3 });
  await publish(app, flow);
  expect(await replay(app, flow)).toMatchObject(nothing);
});

test("mail that the model has not sorted is not passed off as unchanged, and other instructions are a change", async () => {
  const model = await startModelServer(() => sortingInto("returns"));
  onTestFinished(model.stop);
  const flow = edited(FLOW, (steps) => (steps.pass = { kind: "write", instructions: "Be kind.", next: "file" }));
  const app = await startShop({ flow, env: model.env, texts: [] });
  await app.receive([{ text: "Hello" }, { text: "My invoice" }], { history: true });
  const curt = edited(flow, ({ pass }) => (pass.instructions = "Be curt."));
  expect(await replay(app, curt)).toMatchObject({
    changedCount: 1,
    unsureCount: 1,
    differences: [{ changes: [{ before: { text: "Be kind." }, after: { text: "Be curt." } }] }],
  });
});

test("a replay says when the draft, the published version or a table has changed since", async () => {
  const flow = flowOf({ find: { kind: "lookup", table: "orders", next: "ask" }, ask: { kind: "person" } });
  const app = await startShop({ flow });
  await addTable(app, "e-mail,status\ndana@example.com,sent");
  const outdated = async () => (await app.call("getReplay", { id: app.flowId })).outdated;
  const noted = edited(flow, ({ ask }) => (ask.note = "Look"));
  await replay(app, noted);
  await addTable(app, "e-mail,size\ndana@example.com,M", { name: "unused" });
  expect(await outdated()).toEqual([]);
  await saveDraft(app, flow);
  expect(await outdated()).toEqual(["draft"]);
  await publish(app, noted);
  expect(await outdated()).toEqual(["published"]);
  await replay(app, noted);
  const { id } = (await app.call("listTables")).items.find(({ name }) => name === "orders");
  await addTable(app, "e-mail,status\ndana@example.com,lost", { id });
  expect(await outdated()).toEqual(["tables"]);
});
