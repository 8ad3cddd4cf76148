import { describe, expect, onTestFinished, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { withValue } from "#engine/flow/settings.ts";
import { settingsOf } from "#features/decisions/topics.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { MINUTE } from "#platform/base/time.ts";
import { callTool } from "#server/mcp/toolbox.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { approveAll, customer } from "../support/customers.ts";
import { edited, publish, renamed, saveDraft } from "../support/flow-edits.ts";
import { mailFrom } from "../support/mail.ts";
import { replyingWith, startModelServer } from "../support/model-server.ts";
import { rejectForGood } from "../support/timers.ts";

const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      hours: { next: "hours" },
      refund: { next: "refund" },
      complaint: { next: "sorry" },
      advice: { route: "agent" },
    },
    otherwise: "agent",
  },
  hours: reply("We are open from 9 to 5."),
  refund: reply("Your refund is on its way."),
  sorry: reply("We have your complaint.", { next: "colleague" }),
  colleague: { kind: "person" },
  agent: { kind: "agent", instructions: "Answer the customer." },
});

/** A mail names what it asks for in brackets, and the model reads it so. */
async function startShop(flow = FLOW) {
  const model = await startModelServer(({ tools, user, schema }) => {
    const usage = { input: 1000, output: 0 };
    if (tools.length > 0) return { ...replyingWith("I will see to it."), usage };
    const offered = schema.properties.category.enum;
    const [category, ...also] = [...user.matchAll(/\[(\w+)\]/g)].map(([, name]) =>
      offered.includes(name) ? name : offered.at(-1),
    );
    return { json: { category, also }, usage };
  });
  onTestFinished(model.stop);
  const app = await startApp({ flow, env: { ...model.env, SORTROOM_MODEL_PRICE: "1/0" } });
  let sent = 0;
  async function ask(...subjects) {
    const mails = subjects.map((subject) => {
      const text = subject.replace(/\w+/g, "Tell me about [$&].");
      return mailFrom({ from: customer(sent++).from, subject, text });
    });
    await app.receive(mails);
    await app.settle();
    return mails;
  }
  async function topics() {
    await app.settle();
    await rollUp(app.store, MINUTE);
    const [{ topics }] = (await app.call("listDecisions")).flows;
    return Object.fromEntries(topics.map((topic) => [topic.category ?? "none", topic]));
  }
  const draftFor = async (number) => (await app.pendingDrafts()).find(({ to }) => to === customer(number).address);
  const switchTo = (category, route, actor = PERSON) =>
    app.call("switchTopic", { id: app.flowId, step: "sort", category, route }, actor);
  return { app, ask, topics, draftFor, switchTo };
}

describe("a topic's row", () => {
  test("counts a mail under each topic, by where it went and why", async () => {
    const { app, ask, topics } = await startShop();
    await ask("hours", "hours refund", "hours other", "complaint", "advice", "other");
    await app.receive(mailFrom({ text: "[hours]", headers: { Precedence: "bulk" } }));
    const pending = await topics();
    expect(pending).toMatchObject({
      hours: { mails: 3, routes: { workflow: 2, agent: 1 }, causes: [{ cause: "other-request", mails: 1 }] },
      refund: { mails: 1, routes: { workflow: 1 }, causes: [], calls: 1, cost: 0.001, medianReply: null },
      complaint: { mails: 1, routes: { workflow: 0, acknowledged: 1 }, causes: [{ cause: "acknowledged" }] },
      advice: { route: "agent", routes: { agent: 1 }, causes: [{ cause: "for-agent" }] },
      none: { route: "agent", mails: 2, routes: { agent: 2 }, causes: [{ cause: "no-branch", mails: 2 }] },
    });
    expect(pending.hours.recommendation).toEqual({ advice: "wait", reason: "too-little-mail", count: 3, of: 20 });

    await approveAll(app);
    const { hours, complaint } = await topics();
    expect(hours).toMatchObject({ mails: 3, reviewed: 3, changed: 0, drafts: { workflow: { reviewed: 2 } } });
    expect(hours.medianReply).toBeGreaterThan(0);
    // An acknowledgement is not the answer.
    expect(complaint).toMatchObject({ routes: { acknowledged: 1 }, medianReply: null });

    const examples = await app.call("listTopicExamples", { id: app.flowId, step: "sort", category: "hours" });
    expect(examples.items).toMatchObject([{ mark: "cause:other-request", subject: "hours other" }]);
    const caller = { store: app.store, actor: { ...PERSON, kind: "assistant" } };
    const { items } = await callTool("read_insights", { topics: true }, caller);
    expect(items[0]).toMatchObject({ flow: app.flowId, category: "hours", mails: 3 });
  });

  test("holds what people changed against the topic that the mail was first given", async () => {
    const { app, ask, topics, draftFor } = await startShop();
    await ask("refund", "refund", "refund", "refund", "refund", "refund");
    await topics();
    await rejectForGood(app, await draftFor(0));
    await app.call("correctCategory", { id: (await draftFor(1)).runId, category: "hours" });
    await app.call("giveToAgent", { id: (await draftFor(2)).runId });
    const [rewritten, late] = [await draftFor(3), await draftFor(4)];
    await approveAll(app, ({ id }) => (id === rewritten.id ? "It went yesterday." : undefined));
    await topics();
    await app.call("correctCategory", { id: late.runId, category: "complaint" });
    const { refund, hours } = await topics();
    expect(refund).toMatchObject({
      mails: 5,
      reviewed: 6,
      changed: 5,
      changes: { edited: 1, rejected: 1, recategorised: 2, "given-to-agent": 1 },
      drafts: { workflow: { reviewed: 4, changed: 3 } },
    });
    expect(hours).toMatchObject({ mails: 1, reviewed: 1, changed: 0 });
  });

  test("counts a mail under both Sort steps that it passed, and through a renaming", async () => {
    const flow = edited(FLOW, (steps) => {
      steps.sort.categories.refund.next = "finer";
      steps.finer = { kind: "classify", categories: { refund: { next: "refund" } } };
    });
    const { app, ask, topics } = await startShop(flow);
    await ask("refund", "hours");
    await topics();
    await publish(app, renamed(flow, { sort: "first" }));
    const [{ topics: rows }] = (await app.call("listDecisions")).flows;
    const busy = rows.flatMap(({ step, category, routes }) => (routes.workflow === 1 ? `${step} ${category}` : []));
    expect(busy).toEqual(expect.arrayContaining(["first hours", "finer refund"]));
  });

  test("keeps a follow-up apart from the mail before the wait", async () => {
    const flow = edited(FLOW, (steps) => {
      steps.hours.next = "wait";
      steps.wait = { kind: "wait", amount: 3, answered: "sort" };
    });
    const { app, ask, topics } = await startShop(flow);
    const [first] = await ask("hours");
    await approveAll(app);
    await app.receive(mailFrom({ from: customer(0).from, text: "And [advice]?", inReplyTo: first.messageId }));
    expect(await topics()).toMatchObject({
      hours: { mails: 1, routes: { workflow: 1 } },
      advice: { mails: 1, routes: { agent: 1 } },
    });
  });
});

test("Insights gives a partial draft to the person, and does not hold finishing it against the flow", async () => {
  const { app, ask, topics } = await startShop(edited(FLOW, (steps) => delete steps.sort.otherwise));
  await ask("hours other");
  await topics();
  expect((await app.call("getInsights")).total.rungs).toMatchObject({ model: 0, person: 1 });
  await approveAll(app, ({ text }) => `${text} And the rest.`);
  expect((await topics()).hours).toMatchObject({ routes: { person: 1 }, reviewed: 0 });
  expect((await app.call("getInsights")).total).toMatchObject({ sent: 1, edited: 0, avoidedCalls: 0 });
});

test("the canvas counts each branch of a joint run, and the way to the agent", async () => {
  const { app, ask } = await startShop();
  await ask("hours refund", "refund other", "advice");
  const { steps, links } = await app.call("flowTraffic", { id: app.flowId });
  expect(steps).toEqual({ sort: 3, hours: 1, refund: 2, agent: 2 });
  expect(links.map(({ from, to, runs }) => `${from} ${to} ${runs}`).sort()).toEqual([
    "sort agent 2",
    "sort hours 1",
    "sort refund 2",
  ]);
});

describe("the switch", () => {
  test("publishes itself alone, and a colleague's edit stays in the draft", async () => {
    const { app, ask, topics, switchTo } = await startShop();
    const edit = (steps) => {
      steps.hours.template = "Not ready";
      steps.sort.categories.refund.description = "Half a thought";
    };
    await saveDraft(app, edited(FLOW, edit));
    expect(await switchTo("refund", "person")).toMatchObject({ version: 2 });
    expect(await switchTo("refund", "person")).toMatchObject({ version: 2 });

    const switched = withValue(FLOW, ["steps", "sort", "categories", "refund", "route"], "person");
    const { definition, published } = await app.call("getFlow", { id: app.flowId });
    expect([published.definition, definition]).toEqual([switched, edited(switched, edit)]);
    await ask("refund");
    expect((await topics()).refund).toMatchObject({ route: "person", routes: { person: 1 } });
    expect(await app.drafts()).toEqual([]);
  });

  test("goes back without holding the replies of other topics", async () => {
    const { app, ask, switchTo } = await startShop();
    await switchTo("refund", "agent");
    await ask("hours");
    await switchTo("refund", "workflow");
    expect((await app.call("getFlow", { id: app.flowId })).published.definition).toEqual(FLOW);
    expect(await app.pendingDrafts()).toMatchObject([{ problem: null }]);
  });

  test("is refused, with nothing changed, where it would not do what it says", async () => {
    const flow = edited(FLOW, (steps) => delete steps.sort.otherwise);
    const { app, switchTo } = await startShop(flow);
    const refusal = (...given) => switchTo(...given).catch(({ problem }) => problem.code);
    const draft = renamed(flow, { hours: "opening" });
    await saveDraft(app, draft);
    expect(await refusal("advice", "workflow")).toBe("topic-without-branch");
    expect(await refusal("refund", "agent")).toBe("topic-without-agent");
    expect(await refusal("opening", "person")).toBe("topic-gone");
    expect(await refusal("hours", "person")).toBe("topic-being-edited");
    await expect(switchTo("refund", "person", { ...PERSON, kind: "assistant" })).rejects.toMatchObject({
      kind: "forbidden",
    });
    expect(await app.call("getFlow", { id: app.flowId })).toMatchObject({
      definition: draft,
      published: { number: 1 },
    });
  });
});

describe("a branch that only passes its mail on", () => {
  const passing = edited(FLOW, (steps) => {
    Object.assign(steps.sort.categories, {
      legal: { next: "flag" },
      odd: { next: "agent" },
      photo: { next: "has-file" },
      thanks: { next: "close" },
    });
    steps.flag = { kind: "tag", tags: ["legal"], next: "colleague" };
    const branches = [{ conditions: [{ field: "attachment", test: "present" }], next: "colleague" }];
    steps["has-file"] = { kind: "if", branches, otherwise: "refund" };
    steps.close = { kind: "close" };
  });

  test("is shown as theirs who get the mail", () => {
    const routes = settingsOf(passing, true).map(({ category, route }) => [category, route]);
    expect(Object.fromEntries(routes)).toMatchObject({
      legal: "person",
      odd: "agent",
      photo: "workflow",
      thanks: "workflow",
      complaint: "workflow",
    });
  });

  test("cannot be given to the workflow, and runs again when the topic is switched back", async () => {
    const { app, switchTo } = await startShop(passing);
    await expect(switchTo("legal", "workflow")).rejects.toMatchObject({ problem: { code: "topic-without-branch" } });
    await switchTo("legal", "agent");
    expect(await switchTo("legal", "person")).toMatchObject({ version: 3 });
    expect((await app.call("getFlow", { id: app.flowId })).published.definition).toEqual(passing);
  });
});

describe("a switched category's branch", () => {
  const ROUTE = ["steps", "sort", "categories", "hours", "route"];
  const labelling = edited(FLOW, (steps) => {
    steps.hours = { kind: "label", label: "Hours" };
  });
  const warnings = (flow) => checkFlow(flow).problems.map(({ code, step }) => `${code} ${step}`);

  test("is not warned of, and gets a hand-over when it runs again", () => {
    expect(warnings(labelling)).toEqual(["ends-unanswered hours"]);
    const off = keepHandOver(labelling, withValue(labelling, ROUTE, "agent"));
    expect(warnings(off)).toEqual([]);
    const on = keepHandOver(off, withValue(off, ROUTE, undefined));
    expect(on.steps[on.steps.hours.next]).toEqual({ kind: "person", unlessAnswered: true });
    expect(keepHandOver(on, withValue(on, ROUTE, "person")).steps.hours).toEqual(on.steps.hours);
  });
});
