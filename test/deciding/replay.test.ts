import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { PERSON } from "../support/app.ts";
import { edited, renamed, replay } from "../support/flow-edits.ts";
import { calling } from "../support/model-server.ts";
import { knowingModel, MAILS, startShop } from "./scripted-shop.ts";
import { letter, shop, WITH_NO_AGENT } from "./shop.ts";

const NOTHING = { changedCount: 0, unsureCount: 0, neededCalls: 0 };
const subjectsOf = ({ changed }) => changed.map(({ mail }) => mail.subject).sort();

test("an unchanged or renamed flow changes no joint, escalated or partial run, and has the routes that they took", async () => {
  const { app, model, write } = await startShop();
  await write(MAILS);
  model.script = (request) =>
    request.tools.length > 0 ? calling("hand_over", { reason: "No." }) : knowingModel(request);
  await write({ gaveUp: MAILS.rest });
  const asked = model.requests.length;
  const routes = { workflow: 2, agent: 3, person: 2 };
  const live = await app.store.db.select().from(runs);
  expect(
    live
      .map(({ route }) => route)
      .sort()
      .join(),
  ).toBe("agent,agent,agent,person,person,workflow,workflow");

  const names = { hours: "doba", legal: "soud", sort: "Topic" };
  for (const flow of [shop(), renamed(shop(), names)]) {
    const calls = live.reduce((sum, { modelCalls }) => sum + modelCalls, 0);
    expect(await replay(app, flow)).toMatchObject({ ...NOTHING, before: { routes, calls }, after: { routes, calls } });
  }
  expect(model.requests).toHaveLength(asked);
});

test("a template's new text shows once, for each reply that it is a part of", async () => {
  const { app, write } = await startShop();
  await write(MAILS);
  const template = letter("Order {{ number }}: {{ order.status }}.");
  const status = await replay(
    app,
    edited(shop(), ({ status }) => (status.template = template)),
  );
  expect(status).toMatchObject({
    differences: [{ count: 1, changes: [{ after: { text: template, automatic: false } }] }],
  });
  expect(subjectsOf(status)).toEqual(["joint"]);
  const hours = await replay(
    app,
    edited(shop(), ({ hours }) => (hours.template = letter("Never."))),
  );
  expect(subjectsOf(hours)).toEqual(["joint", "one", "partial", "rest", "upset"]);
});

test("a replay says why a route changes, also where the agent is still to be asked", async () => {
  const { app, write } = await startShop();
  await write({ one: MAILS.one, joint: MAILS.joint, rest: MAILS.rest });
  const reasonsIn = ({ differences }) =>
    differences.map(({ rerouted: { before, after, why } }) => [before, after, why.en]);

  expect(reasonsIn(await replay(app, shop(WITH_NO_AGENT)))).toEqual([
    [
      "agent",
      "person",
      "It also asks for something that has no branch, and no agent can take over, so it needs a person.",
    ],
  ]);
  const handed = await replay(
    app,
    edited(shop(), ({ sort }) => (sort.categories.status.route = "agent")),
  );
  expect(reasonsIn(handed)).toEqual([
    ["workflow", "agent", "The flow gives “status” to the agent, so the agent adds to the flow's text."],
  ]);
  expect(handed).toMatchObject({
    neededCalls: 1,
    after: { routes: { workflow: 1, agent: 2 }, outcomes: { unknown: 1 } },
  });
});

test("an answer that a replay pays for keeps the further requests", async () => {
  const { app } = await startShop();
  await app.receive({ subject: "joint", text: MAILS.joint }, { history: true });
  const flow = edited(shop(), ({ status }) => (status.template = letter("Soon.")));
  expect(await replay(app, flow, { allowedCalls: 1 })).toMatchObject({ spent: { calls: 1 } });
  expect(await replay(app, flow)).toMatchObject({
    spent: { calls: 0 },
    changed: [{ after: { path: ["sort", "find", "look", "status", "hours"], outcome: "draft" } }],
  });
});

test("mail that a keyword settled needs no model, unless that keyword goes or the model is to read all", async () => {
  const { app, write } = await startShop();
  await write({ old: "What are your opening hours? Is there parking?" });
  // As format 1 stored it, when a keyword decided by itself.
  const [{ id }] = await app.store.db.select().from(runs);
  const sorted = { step: "sort", kind: "classify", rung: "rule", at: 1, outcome: "category:hours", category: "hours" };
  const trace = [{ ...sorted, detail: { keyword: "opening hours" } }];
  await app.store.db
    .update(runs)
    .set({ state: { variables: {}, trace } })
    .where(eq(runs.id, id));

  const sortedBy = (edit) =>
    replay(
      app,
      edited(shop(), ({ sort }) => edit(sort)),
    );
  expect(await sortedBy(() => {})).toMatchObject({ ...NOTHING, after: { rungs: { rule: 1 } } });
  expect(await sortedBy(({ categories }) => (categories.legal.description = "Lawyers"))).toMatchObject(NOTHING);
  expect(await sortedBy(({ categories }) => (categories.hours.keywords = []))).toMatchObject({ neededCalls: 1 });
  expect(await sortedBy((sort) => (sort.care = "always-ask"))).toMatchObject({ neededCalls: 1 });
});

test("a correction that names a further request is one that the draft can get wrong", async () => {
  const { app, write } = await startShop();
  await write({ joint: MAILS.joint, one: MAILS.one });
  for (const run of await app.store.db.select().from(runs))
    await saveCorrection(app.store, { run, category: "hours", also: ["status"], author: PERSON });
  expect(await replay(app, shop())).toMatchObject({
    correctionsChecked: 2,
    wrong: [{ mail: { subject: "one" }, expected: "hours", got: "hours", also: { expected: ["status"], got: [] } }],
  });
});

test("a try shows the decision, each branch's part and the one reply, as a past run does", async () => {
  const { app, write } = await startShop();
  const tried = (text) =>
    app.call("tryFlow", { id: app.flowId, mail: { subject: "Hello", text, from: "dana@example.com" } });
  const joint = await tried(MAILS.joint);
  expect(joint.decision).toMatchObject({
    route: "workflow",
    explanation: { en: "It asks for several things (“status”, “hours”), and the flow has a branch for each." },
  });
  expect(joint.steps.map(({ step, begins, part, draft }) => [step, begins, part !== null, draft !== null])).toEqual([
    ["sort", null, false, false],
    ["find", 0, false, false],
    ["look", null, false, false],
    ["status", null, true, false],
    ["hours", 1, true, true],
  ]);
  expect(joint.steps.at(-1).draft.text).toMatch(/is shipped\.\s+We are open/);
  expect((await tried(MAILS.rest)).steps.at(-1)).toMatchObject({ step: "agent", begins: "take-over" });

  await write({ partial: MAILS.partial });
  const [{ runId }] = await app.conversations();
  for (const trial of [await tried(MAILS.partial), await app.call("getRunTrial", { runId })])
    expect(trial).toMatchObject({
      outcome: "person",
      decision: { route: "person", requests: [{ status: "answered" }, { category: "legal", status: "open" }] },
    });
});

test("a template that an upset sender would get with no agent to add to it goes to a person", async () => {
  const { app, write } = await startShop();
  await write({ upset: MAILS.upset });
  expect((await replay(app, shop(WITH_NO_AGENT))).differences[0].changes).toMatchObject([
    { before: { kind: "agent" }, after: null },
    { before: null, after: { kind: "person" } },
  ]);
});
