import { expect, test } from "vitest";
import { evalCases } from "#features/evals/schema.ts";
import { startAgent } from "../support/agent.ts";
import { flowOf, startApp } from "../support/app.ts";
import { approveAll } from "../support/customers.ts";
import { edited, renamed, saveDraft } from "../support/flow-edits.ts";
import { calling, replyingWith } from "../support/model-server.ts";
import { upload } from "../support/tables.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: { returns: { keywords: ["return"], next: "tell" }, hours: { keywords: ["open"], next: "times" } },
  },
  tell: { kind: "reply", template: "We accept returns.", next: "file" },
  file: { kind: "move", folder: "Returns", next: "pause" },
  pause: { kind: "wait", amount: 3, next: "remind" },
  remind: { kind: "reply", template: "Did that help?" },
  times: { kind: "reply", template: "We are open from 9 to 5." },
});

async function save(app) {
  await app.settle();
  return app.call("saveCase", { conversationId: (await app.conversations())[0].id });
}

async function resultOf(app, definition = undefined) {
  if (definition) await saveDraft(app, definition);
  const { id } = await app.call("startEval", { flowId: app.flowId });
  await app.settle();
  return (await app.call("getEval", { id })).cases[0].result;
}

test("a saved case fails when something else would happen to its mail, and not for a rename", async () => {
  const app = await startApp({ flow: FLOW });
  await app.receive({ text: "May I return it?" });
  await save(app);
  expect((await resultOf(app)).misses).toEqual([]);
  expect((await resultOf(app, renamed(FLOW, { tell: "Answer", returns: "back" }))).misses).toEqual([]);
  for (const edit of [
    ({ sort }) => (sort.categories.returns.next = "times"),
    ({ tell }) => (tell.send = "automatic"),
    ({ tell }) => (tell.template = "We accept NO returns."),
    ({ file }) => (file.folder = "Trash"),
    ({ remind }) => (remind.send = "automatic"),
  ])
    expect(await resultOf(app, edited(FLOW, edit))).toMatchObject({
      verdict: "failed",
      misses: [{ check: "effects" }],
    });

  const { download } = await app.call("exportCases", { flowId: app.flowId });
  expect(await upload(app, "importCases", { flowId: app.flowId }, download.content)).toMatchObject({ ignored: [] });
  expect([(await resultOf(app)).verdict, (await resultOf(app, FLOW)).verdict]).toEqual(["failed", "passed"]);
});

test("a case saved after a correction, or after the answer to a wait, passes on the unchanged flow", async () => {
  const app = await startApp({ flow: FLOW });
  const { messageId } = await app.receive({ text: "May I return it?" });
  await approveAll(app);
  await app.receive({ text: "And who pays?", inReplyTo: messageId });
  const { id } = await save(app);
  expect((await resultOf(app)).misses).toEqual([]);
  await app.call("deleteCase", { id });

  await app.receive({ from: "petr@example.com", text: "Is anybody in?" });
  await app.settle();
  await app.call("correctCategory", { id: (await app.conversations())[0].runId, category: "hours" });
  await save(app);
  const taught = edited(FLOW, ({ sort }) => sort.categories.hours.keywords.push("anybody"));
  expect((await resultOf(app, taught)).misses).toEqual([]);
  const miswired = edited(taught, ({ sort }) => (sort.categories.hours.next = "tell"));
  expect((await resultOf(app, miswired)).verdict).toBe("failed");
});

test("a case saved from an approved tool call expects the agent to ask for that call, and never runs it", async () => {
  const refund = calling("shop__refund", { order: "1001", amount: 1299 });
  const script = ({ results }) => (results.length === 0 ? refund : replyingWith("Refunded."));
  const { app, model, shop, handle } = await startAgent(script, { shop: true });
  await app.call("decideToolCall", { id: (await handle()).request.id, approve: true });
  await save(app);
  expect((await resultOf(app)).misses).toEqual([]);
  model.script = () => replyingWith("Refunded.");
  expect((await resultOf(app)).misses).toEqual([{ check: "asksFor", expected: "shop__refund", got: null }]);

  model.script = script;
  await app.store.db.update(evalCases).set({ expected: { outcome: "reply" } });
  expect((await resultOf(app)).misses).toEqual([]);
  expect(shop.calls).toHaveLength(1);
});
