import { expect, test } from "vitest";
import { SCOPES } from "#core/operations/actor.ts";
import { startApp } from "../support/app.ts";
import { secondMailbox } from "../support/sharing.ts";
import { upload } from "../support/tables.ts";

async function withCase() {
  const app = await startApp();
  const { flowId } = app;
  await upload(app, "importCases", { flowId }, '{"text": "Where is it?", "outcome": "person"}');
  const [{ id }] = (await app.call("listCases", { flowId })).items;
  const sales = await secondMailbox(app);
  const bob = (name, input) => app.call(name, input, { ...sales.editor, scopes: SCOPES });
  return { app, flowId, id, sales, bob };
}

test("sharing a flow shares neither its cases nor a say in what sends itself", async () => {
  const { app, flowId, id, bob } = await withCase();
  const run = await app.call("startEval", { flowId });
  await app.call("shareFlow", { id: flowId, shared: true });
  for (const [name, input] of [
    ...["listCases", "exportCases", "listEvals", "startEval"].map((name) => [name, { flowId }]),
    ["getCase", { id }],
    ["getEval", run],
    ["demoteTemplate", { flowId, step: "ask", templateKey: "", rung: "rule" }],
  ])
    await expect(bob(name, input), name).rejects.toMatchObject({ kind: "missing" });
});

test("a case from a file runs in the caller's own mailbox, and takes the whole flow to change", async () => {
  const { app, flowId, id, sales, bob } = await withCase();
  await sales.serveFlow();
  const own = await bob("startEval", { flowId });
  await app.settle();
  const theirs = await app.call("startEval", { flowId });
  await app.settle();
  expect([(await bob("getEval", own)).totals.passed, (await bob("getEval", theirs)).cases]).toEqual([1, []]);
  await expect(bob("deleteCase", { id })).rejects.toMatchObject({ kind: "forbidden" });
  await expect(bob("stopEval", theirs)).rejects.toMatchObject({ kind: "forbidden" });
});
