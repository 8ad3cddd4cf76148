import { expect, onTestFinished, test } from "vitest";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { startModelServer } from "../support/model-server.ts";

const ASSISTANT = { ...PERSON, kind: "assistant", id: "helper", name: "Helper" };
const reply = (more = {}) => ({ kind: "reply", template: "We have it.", ...more });
const sort = (categories, more = {}) => ({ kind: "classify", categories, ...more });
const REFUNDS = { refund: { keywords: ["refund"], next: "answer" } };
const flow = flowOf({ sort: sort(REFUNDS), answer: reply() });
const NEWSLETTER = { from: "news@paper.example", headers: { Precedence: "bulk", "Auto-Submitted": "auto-generated" } };

const publishDraft = async (app) => app.call("publishFlow", await app.call("getFlow", { id: app.flowId }));
const subjectsIn = async (app, place) =>
  (await app.call("listConversations", { place })).items.map((one) => one.subject);

test("Publish names each path on which a person's mail ends with no reply and no person", async () => {
  const app = await startApp({ flow });
  const definition = flowOf({
    sort: sort({ ...REFUNDS, praise: {}, invoice: { next: "file" } }, { otherwise: "file" }),
    file: { kind: "move", folder: "Later" },
    answer: reply(),
  });
  await app.call("saveFlowDraft", { id: app.flowId, base: 1, definition });
  const { warnings } = await publishDraft(app);
  expect(warnings.map(({ message }) => message)).toEqual([
    `A person's mail ends with no reply and no person on the path "sort" (praise).`,
    `A person's mail ends with no reply and no person on the path "sort" (invoice) → "file".`,
    `A person's mail ends with no reply and no person on the path "sort" (Otherwise) → "file".`,
  ]);
  await app.receive({ subject: "Odd" });
  expect(await subjectsIn(app, "done")).toEqual(["Odd"]);
});

test("a step that says that no reply is needed closes the mail, with no warning", async () => {
  const app = await startApp({
    flow: flowOf({ sort: sort({ thanks: { keywords: ["thanks"], next: "enough" } }), enough: { kind: "close" } }),
  });
  await app.receive({ subject: "Thanks" });
  expect(await subjectsIn(app, "done")).toEqual(["Thanks"]);
  expect((await publishDraft(app)).warnings).toEqual([]);
});

test("the starters leave no path open", async () => {
  const app = await startApp();
  for (const { id: starter } of (await app.call("listStarters")).items) {
    const { problems, definition } = await app.call("getFlow", await app.call("createFlow", { starter }));
    expect(problems.map(({ code }) => code).filter((code) => code !== "orders-missing")).toEqual(["model-missing"]);
    expect(Object.values(definition.steps)).toContainEqual({ kind: "close" });
  }
});

test("an assistant's label and new category keep the hand-over, with its reason, and spare robots and answered mail", async () => {
  const app = await startApp({ flow });
  const steps = {
    sort: sort({ ...REFUNDS, complaint: { keywords: ["broken"] } }, { otherwise: "tag" }),
    answer: reply({ send: "automatic", next: "tag" }),
    tag: { kind: "label", label: "Seen" },
  };
  await app.call("proposeFlowChange", { id: app.flowId, revision: 1, steps }, ASSISTANT);
  expect((await publishDraft(app)).warnings).toEqual([]);
  await app.receive([
    { from: "a@example.com", subject: "Odd" },
    { from: "b@example.com", subject: "It is broken" },
    { from: "c@example.com", subject: "A refund" },
    { ...NEWSLETTER, subject: "News" },
  ]);
  await app.settle();
  const waiting = (await app.conversations("person")).map(({ subject, handOver }) => [subject, handOver.code]);
  expect(waiting.sort()).toEqual([
    ["It is broken", "flow-hands-over"],
    ["Odd", "no-category"],
  ]);
  expect([await subjectsIn(app, "done"), await subjectsIn(app, "automated")]).toEqual([["A refund"], ["News"]]);
});

test("a wish keeps the hand-over too, under a name in the person's language", async () => {
  const set = Object.entries({ sort: sort(REFUNDS, { otherwise: "file" }), file: { kind: "move", folder: "Rest" } });
  const edits = set.map(([name, step]) => ({ name, json: JSON.stringify(step) }));
  const model = await startModelServer([{ json: { explanation: "Hotovo.", start: null, set: edits, remove: [] } }]);
  onTestFinished(model.stop);
  const app = await startApp({ flow, env: model.env });
  const said = await app.call("sayFlowChange", { id: app.flowId, wish: "Zbytek přesuň do Rest", language: "cs" });
  expect(said.definition.steps.file.next).toBe("Předat člověku");
  expect(said.changes).toContainEqual(expect.objectContaining({ type: "added", kind: "person" }));
});
