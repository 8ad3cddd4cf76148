import { expect, test } from "vitest";
import { perform } from "#server/operations/perform.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

const saying = (template, more = {}) => flowOf({ answer: { kind: "reply", template, ...more } });
const asFile = (content) => Buffer.from(content).toString("base64");

async function publishing(flow) {
  const app = await startApp({ flow });
  const id = app.flowId;
  const save = async (definition) =>
    app.call("saveFlowDraft", { id, base: (await app.call("getFlow", { id })).revision, definition });
  const publish = async (definition) => app.call("publishFlow", await save(definition));
  return { app, id, save, publish };
}

test("a rollback that is sent twice happens once, and one from an outdated list is refused", async () => {
  const { app, id, publish } = await publishing(saying("Right"));
  await publish(saying("Wrong"));
  const twice = [1, 2].map(() => app.call("rollBackFlow", { id, number: 1, from: 2 }));
  expect(await Promise.all(twice)).toMatchObject([{ version: 3 }, { version: 3 }]);
  await expect(app.call("rollBackFlow", { id, number: 2, from: 2 })).rejects.toThrow("Version 3 has been published");
  expect((await app.call("getFlow", { id })).published).toMatchObject({ number: 3, definition: saying("Right") });
});

test.each([
  ["Roll back", ({ app, id }) => app.call("rollBackFlow", { id, number: 1 })],
  ["publishing the old text again", ({ publish }) => publish(saying("Right"))],
  ["setting it back by hand", ({ publish }) => publish(saying("Right", { send: "after-approval" }))],
])("%s says what it held and what is on older versions, until those are run again", async (_way, goBack) => {
  const setting = await publishing(saying("Right"));
  const { app, id, publish } = setting;
  await publish(saying("Wrong", { send: "automatic" }));
  await app.call("setSendingPaused", { paused: true });
  await app.receive([{ from: "a@example.com" }, { from: "b@example.com" }]);
  const [none, two] = [expect.objectContaining({ drafts: 0 }), expect.objectContaining({ drafts: 2 })];
  expect(await app.call("countFlowRuns", { id })).toEqual({ older: none, all: two });

  expect(await goBack(setting)).toMatchObject({ version: 3, held: 2, older: two });
  expect((await app.call("listFlows")).items).toMatchObject([{ older: two }]);
  await app.call("rerunConversations", { flowId: id });
  await app.settle();
  expect(await app.call("countFlowRuns", { id })).toEqual({ older: none, all: two });
  expect(await app.pendingDrafts()).toMatchObject([{ text: "Right" }, { text: "Right" }]);
});

test("an export says when it holds unpublished edits", async () => {
  const { app, id, save } = await publishing(saying("Live"));
  const exported = async (number = undefined) => (await app.call("exportFlow", { id, number })).download;
  expect((await exported()).name).toBe("test-v1.json");
  expect(JSON.parse((await exported()).content)).toEqual(saying("Live"));

  await save(saying("Half done"));
  const { name, content } = await exported();
  expect([name, JSON.parse(content).exported]).toEqual(["test-unpublished.json", { unpublished: true }]);
  expect(JSON.parse((await exported(1)).content)).toEqual(saying("Live"));
  const imported = await app.call("importFlow", { file: asFile(content) });
  expect([imported.unpublished, imported.definition]).toEqual([true, saying("Half done")]);
});

test("an export names the attachments that it leaves out, and so does the import elsewhere", async () => {
  const { app, id, publish } = await publishing(saying("Hello"));
  const upload = { store: app.store, actor: PERSON, upload: [Buffer.from("Sign here")] };
  const form = await perform("uploadFlowFile", { name: "Vrácení zboží.pdf" }, upload);
  await publish(saying("See the form.", { attachments: [form.id] }));
  const named = [{ step: "answer", name: "Vrácení zboží.pdf" }];
  expect(await app.call("describeFlowExport", { id })).toMatchObject({ unpublished: false, attachments: named });
  const { content } = (await app.call("exportFlow", { id })).download;
  expect(JSON.parse(content).exported.attachments).toMatchObject(named);
  expect(await app.call("importFlow", { file: asFile(content) })).toMatchObject({
    missingAttachments: [],
    problems: [],
  });

  const elsewhere = await startApp();
  const imported = await elsewhere.call("importFlow", { file: asFile(content) });
  expect(imported.missingAttachments).toMatchObject(named);
  expect((await elsewhere.call("getFlow", imported)).problems[0].message).toContain("Vrácení zboží.pdf");
});

const answer = (template, next?) => ({ kind: "reply", template, ...(next && { next }) });
const tag = (label) => ({ kind: "label", label });

test.each([
  ["the same text", { a: answer("Wrong") }, { a: answer("Mine") }, { a: answer("Mine") }],
  ["a step that was renamed", { b: answer("Right") }, { b: answer("Mine") }, { a: answer("Mine") }],
  [
    "a step that only the later version has",
    { a: answer("Right", "b"), b: tag("Theirs") },
    { a: answer("Right", "b"), b: tag("Mine") },
    { a: answer("Right", "b"), b: tag("Mine") },
  ],
])("a rollback past an unpublished edit of %s keeps it, and leaves no stray step", async (_name, later, mine, kept) => {
  const { app, id, save, publish } = await publishing(flowOf({ a: answer("Right") }));
  await publish(flowOf(later));
  await save(flowOf(mine));
  expect((await app.call("rollBackFlow", { id, number: 1 })).definition).toEqual(flowOf(kept));
});
