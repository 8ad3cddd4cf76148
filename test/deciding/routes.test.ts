import { describe, expect, test } from "vitest";
import { explain } from "#engine/decision/explain.ts";
import { advance } from "#engine/flow/advance.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { rewind } from "#engine/flow/run-state.ts";
import { givenToAgent } from "#engine/flow/take-over.ts";
import { letter, shop, triage, WITH_NO_AGENT } from "./shop.ts";

const TWO = "Where is my order 2026001? Please change the address to Brno.";
const letterTo = (body) => letter(body).replace("{{ sender.name }}", "Dana Reed");
const statuses = ({ decision }) => decision.requests.map(({ status, by }) => (by ? `${status} by ${by}` : status));
const hook = (next = undefined) => ({ kind: "webhook", url: "https://erp.example/hook", send: "automatic", next });

describe("the workflow is enough", () => {
  test("for one request that its branch answers", async () => {
    const run = await triage(shop(), { asks: ["status"] });
    expect(run).toMatchObject({ outcome: "send", told: [], decision: { route: "workflow", cause: "one-request" } });
    expect(explain(run.decision).en).toBe("It asks for one thing, and the branch for “status” answers it.");
  });

  test("for several that all have branches, in one letter that waits for approval", async () => {
    const run = await triage(shop(), { asks: ["status", "hours"] });
    expect(run.proposals).toHaveLength(1);
    expect(run.reply.text).toBe(letterTo("Order 2026001 is shipped.\n\nWe are open from 9 to 5."));
    expect(run.reply.origins).toEqual(["template", "mail", "lookup"]);
    expect(run).toMatchObject({
      outcome: "draft",
      told: [],
      decision: { route: "workflow", cause: "several-requests" },
    });
  });

  test("when the other request needs no reply", async () => {
    const run = await triage(shop(), { asks: ["thanks", "hours"] });
    expect(statuses(run)).toEqual(["closed", "answered by workflow"]);
    expect(run.reply.text).toBe(letterTo("We are open from 9 to 5."));
  });

  test("for an upset sender, if the flow has asked about that", async () => {
    const branches = [{ conditions: [{ field: "upset", test: "yes" }], next: "sorry" }];
    const flow = shop({
      categories: { hours: { next: "mood" } },
      mood: { kind: "if", branches, otherwise: "hours" },
      sorry: { kind: "reply", template: "We are sorry." },
    });
    const run = await triage(flow, { asks: ["hours"], mood: { upset: true } });
    expect([run.decision.route, run.reply.text]).toEqual(["workflow", "We are sorry."]);
  });

  test("where its author drew what happens to a missing row", async () => {
    const look = { ...shop().steps.look, notFound: "unknown" };
    const flow = shop({ look, unknown: { kind: "reply", template: "We know no such order." } });
    const run = await triage(flow, { asks: ["status"], text: "Where is my order 2026009?" });
    expect([run.decision.route, run.reply.text]).toEqual(["workflow", "We know no such order."]);
  });
});

describe("the agent takes over", () => {
  test("a request with no branch, from what the workflow found and wrote", async () => {
    const run = await triage(shop(), { asks: ["status", null], text: TWO });
    const [{ variables, takeOver }] = run.told;
    expect(variables).toMatchObject({ number: { value: "2026001" }, order: { value: { status: "shipped" } } });
    expect(takeOver.written).toBe(letterTo("Order 2026001 is shipped."));
    expect(takeOver.decision.requests[1]).toMatchObject({
      status: "open",
      quote: "Please change the address to Brno.",
    });
    expect(run.reply.text).toBe(letterTo("Order 2026001 is shipped.\n\nI have changed it."));
    expect(run.reply.origins).toContain("model");
    expect([run.outcome, run.decision.route, ...statuses(run)]).toEqual([
      "draft",
      "agent",
      "answered by workflow",
      "answered by agent",
    ]);
  });

  test.each([
    ["no row is found", "Where is my order 2026009?", "row-not-found"],
    ["a value is missing", "Where is my order?", "value-not-found"],
    ["there are two orders", "Where are orders 2026001 and 2026002?", "several-orders"],
  ])("when %s", async (_, text, code) => {
    const { decision, reply } = await triage(shop(), { asks: ["status"], text });
    expect(decision).toMatchObject({ route: "agent", cause: "lacks-data", requests: [{ problem: { code } }] });
    expect(reply.text).toBe("Hello Dana,\n\nI have changed it.");
  });

  test("when they write back after a template, also one that was part of a joint reply", async () => {
    const { facts } = await triage(shop(), { asks: ["status", "hours"] });
    const run = await triage(shop(), { asks: ["hours"], facts: { sentTemplates: facts.sentTemplates } });
    expect(run.decision).toMatchObject({ route: "agent", cause: "written-back" });
    expect(run.reply.text).not.toContain("9 to 5");
  });

  test("from an upset sender, with its words first, or in place of the template", async () => {
    const upset = { asks: ["status"], mood: { upset: true } };
    const added = await triage(shop(), { ...upset, agent: { text: "We are sorry." } });
    expect(added.reply).toMatchObject({
      text: letterTo("We are sorry.\n\nOrder 2026001 is shipped."),
      automatic: false,
    });
    const coverage = { leftOpen: [], replaces: true };
    const replaced = await triage(shop(), { ...upset, agent: { text: "We are sorry.", coverage } });
    expect([replaced.decision.cause, replaced.reply.text]).toEqual(["upset", "We are sorry."]);
  });

  test("a topic that is switched to it, and runs none of that branch", async () => {
    const run = await triage(shop({ categories: { status: { route: "agent", next: "find" } } }), { asks: ["status"] });
    expect(run.state.trace.map(({ step }) => step)).toEqual(["sort", "agent"]);
    expect(run.decision).toMatchObject({ route: "agent", cause: "for-agent" });
  });

  test("once, however many requests lead to it", async () => {
    const run = await triage(shop({ categories: { help: { next: "agent" } } }), { asks: ["help", "hours", null] });
    expect(run.told).toHaveLength(1);
    expect(statuses(run)).toEqual(["answered by agent", "answered by workflow", "answered by agent"]);
  });

  test.each([
    ["dana@example.com", "agent"],
    ["vip@example.com", "person"],
  ])("only past the conditions that stand before it: %s", async (from, route) => {
    const branches = [{ conditions: [{ field: "sender", test: "starts-with", value: "vip" }], next: "tell" }];
    const flow = shop({ sort: { otherwise: "who" }, who: { kind: "if", branches, otherwise: "agent" }, tell: hook() });
    const run = await triage(flow, { asks: ["status", null], text: TWO, from });
    expect([run.decision.route, run.proposals.map(({ kind }) => kind)]).toEqual([route, ["reply"]]);
  });

  test("at a person's wish, with no step done again", async () => {
    const flow = shop({ categories: { hours: { next: "tell" } }, tell: hook("hours") });
    const first = await triage(flow, { asks: ["hours"] });
    const input = { ...first.input, facts: { unanswered: 1 } };
    const { state, effects } = await advance(compileFlow(flow), givenToAgent(first.state, first.reply), input, {
      type: "reconsidered",
    });
    expect([state.value, effects.map(({ type }) => type)]).toEqual([{ "step:agent": "working" }, ["schedule"]]);
  });
});

describe("a person gets", () => {
  test("the partial draft where there is no agent, and keeps the mail after it is sent", async () => {
    const run = await triage(shop(WITH_NO_AGENT), { asks: ["status", null], text: TWO });
    expect(run.reply).toMatchObject({ text: letterTo("Order 2026001 is shipped."), automatic: false });
    const open = { code: "requests-open", message: "This is not answered: “Please change the address to Brno.”" };
    expect(run.reply.notes.warnings).toMatchObject([open]);
    expect(run).toMatchObject({
      outcome: "person",
      halt: { problem: open },
      decision: { route: "person", agent: "absent" },
    });
  });

  test("the partial draft when the agent gives up, or leaves a request open", async () => {
    const handOver = { code: "agent-unsure", message: "Unsure.", remedy: "Write it." };
    for (const agent of [{ handOver }, { coverage: { leftOpen: [1], replaces: false } }]) {
      const run = await triage(shop(), { asks: ["status", null], text: TWO, agent });
      expect([run.outcome, run.decision.route, ...statuses(run)]).toEqual([
        "person",
        "person",
        "answered by workflow",
        "open",
      ]);
      expect(run.reply.text).toContain("Order 2026001 is shipped.");
    }
  });

  test.each([
    ["drawn", {}],
    ["switched", { categories: { legal: { route: "person", next: "hours" } } }],
  ])("every mail with a request that is %s to people, and no agent sees it", async (_, changes) => {
    const run = await triage(shop(changes), { asks: [null, "status", "legal"], mood: { upset: true } });
    expect(run).toMatchObject({ told: [], outcome: "person", decision: { route: "person", cause: "for-people" } });
    expect(run.reply.text).toBe(letterTo("Order 2026001 is shipped."));
  });

  test("an upset sender's template, which does not go by itself", async () => {
    const run = await triage(shop(WITH_NO_AGENT), { asks: ["hours"], mood: { upset: true } });
    expect(run).toMatchObject({
      outcome: "person",
      reply: { automatic: false, notes: { warnings: [{ code: "sender-upset" }] } },
    });
  });

  test("a request that Otherwise would answer only in general", async () => {
    const flow = shop({
      sort: { otherwise: "agent" },
      agent: { kind: "reply", template: "Thanks.", send: "automatic" },
    });
    expect((await triage(flow, { asks: [null] })).outcome).toBe("send");
    expect(statuses(await triage(flow, { asks: ["hours", null] }))).toEqual(["answered by workflow", "open"]);
  });

  test("a request whose branch would hold up the other by waiting", async () => {
    const flow = shop({
      categories: { hours: { next: "pause" } },
      pause: { kind: "wait", amount: 1, unit: "days", next: "hours" },
    });
    const run = await triage(flow, { asks: ["hours", "status"] });
    expect([run.decision.cause, run.reply.text]).toEqual(["waits", letterTo("Order 2026001 is shipped.")]);
  });

  test("a request that only another branch's reply would seem to have answered", async () => {
    const flow = shop({ lawyer: { kind: "person", unlessAnswered: true } });
    expect(statuses(await triage(flow, { asks: ["hours", "legal"] }))).toEqual(["answered by workflow", "open"]);
  });
});

describe("branches side by side", () => {
  const kinds = ({ proposals }) => proposals.map(({ kind }) => kind);

  test("call a webhook in which they meet only once, before the reply or after it", async () => {
    const after = shop({
      status: { ...shop().steps.status, next: "label" },
      hours: { ...shop().steps.hours, next: "tell" },
      label: { kind: "label", label: "Seen", next: "tell" },
      tell: hook(),
    });
    expect(kinds(await triage(after, { asks: ["status", "hours"] }))).toEqual(["reply", "webhook"]);
    const before = shop({ categories: { status: { next: "tell" }, hours: { next: "tell" } }, tell: hook("hours") });
    const run = await triage(before, { asks: ["status", "hours", null] });
    expect([kinds(run), run.reply.text.match(/9 to 5/g)]).toEqual([["webhook", "reply"], ["9 to 5"]]);
  });

  test("each know their own category and values", async () => {
    const branches = [{ conditions: [{ field: "variable", variable: "number", test: "present" }], next: "status" }];
    const flow = shop({
      categories: { hours: { next: "which" } },
      look: { ...shop().steps.look, next: "which" },
      which: { kind: "if", branches, otherwise: "hours" },
      hours: { kind: "reply", template: "About {{ category }}." },
    });
    expect((await triage(flow, { asks: ["status", "hours"] })).reply.text).toContain("is shipped.\n\nAbout hours.");
  });

  test("hand over with every note, and then send no reminder", async () => {
    const flow = shop({
      categories: { help: { next: "help" } },
      status: { ...shop().steps.status, next: "pause" },
      pause: { kind: "wait", amount: 1, unit: "days", next: "close" },
      hours: { ...shop().steps.hours, next: "lawyer" },
      help: { kind: "reply", template: "We will call.", next: "call" },
      call: { kind: "person", note: "Call them." },
    });
    const run = await triage(flow, { asks: ["status", "hours", "help"] });
    expect(run).toMatchObject({
      outcome: "draft",
      halt: { type: "person", problem: { message: "Ask the lawyer.\nCall them." } },
    });
    expect((await triage(flow, { asks: ["status", "thanks"] })).halt.type).toBe("wait");
  });

  test("may sort again, and take the other branch's request for no unknown one", async () => {
    const flow = shop({
      categories: { status: { next: "finer" } },
      finer: { kind: "classify", categories: { tracking: { next: "find" } } },
    });
    const known = await triage(flow, { asks: { sort: ["status", "hours"], finer: [null, "tracking"] } });
    expect(known.decision).toMatchObject({
      route: "workflow",
      requests: [{ category: "tracking" }, { category: "hours" }],
    });
    const more = await triage(flow, { asks: { sort: ["status", "hours"], finer: ["tracking", null, null] } });
    expect(statuses(more)).toEqual(["answered by workflow", "answered by agent", "answered by workflow"]);
  });

  test("lose no unknown request at a second Sort step that knows the other branch's too", async () => {
    const second = { kind: "classify", categories: { hours: { next: "hours" } }, otherwise: "agent" };
    const run = await triage(shop({ sort: { otherwise: "second" }, second }), { asks: ["hours", null] });
    expect(run.reply.text).toBe(letterTo("We are open from 9 to 5.\n\nI have changed it."));
  });

  test("give the same reply from wherever they are done again", async () => {
    const flow = compileFlow(shop());
    const run = await triage(shop(), { asks: ["hours", "status"] });
    for (let position = 1; position < run.state.trace.length; position++) {
      const { effects } = await advance(flow, rewind(run.state, position), { ...run.input, facts: { unanswered: 1 } });
      expect(effects.map(({ params }) => params.text)).toEqual([run.reply.text]);
    }
  });
});

test("a flow cannot test the sender's mood before it has sorted, and is warned of an agent that it lacks", () => {
  const codes = (flow) => checkFlow(flow).problems.map(({ code }) => code);
  const mood = {
    kind: "if",
    branches: [{ conditions: [{ field: "urgent", test: "yes" }], next: "lawyer" }],
    otherwise: "sort",
  };
  expect(codes({ ...shop({ mood }), start: "mood" })).toEqual(["not-sorted-yet"]);
  expect(codes(shop({ ...WITH_NO_AGENT, categories: { hours: { route: "agent", next: "hours" } } }))).toEqual([
    "agent-missing",
  ]);
});

test("a Sort step whose Otherwise leads back to it is told of its cycle", () => {
  const flow = shop({ sort: { otherwise: "sort" }, categories: { hours: { route: "agent", next: "hours" } } });
  expect(checkFlow(flow).problems.map(({ code }) => code)).toContain("endless-cycle");
});
