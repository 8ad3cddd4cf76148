import { describe, expect, test } from "vitest";
import { expanded } from "#engine/flow/calls.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { unpacked, withCalled } from "#engine/flow/edit-calls.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { withStep } from "#engine/flow/rename-values.ts";
import { splitOff } from "#engine/flow/split-off.ts";
import { copyOf } from "#engine/steps/call.ts";
import { drawnPath } from "../../app/(app)/flows/_calls/on-canvas.ts";
import { shop, triage } from "../deciding/shop.ts";
import { flowOf } from "../support/app.ts";

const say = (text) => text;
const calling = (steps, more = {}, id = "part") => ({ kind: "call", flow: copyOf(id, 1, flowOf(steps)), ...more });
const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const found = (flow, resources) => checkFlow(flow, resources).problems.map(({ code, step }) => [code, step]);
const find = (name, next, more = {}) => ({
  kind: "extract",
  fields: { [name]: { type: "order-number" } },
  askModel: false,
  next,
  ...more,
});

const LOOK_UP = {
  start: { kind: "called", needs: { number: { example: "2026001" } }, next: "look" },
  look: { kind: "lookup", table: "orders", column: "order", key: "number", as: "order", next: "yes", notFound: "no" },
  yes: { kind: "go-back", result: "found" },
  no: { kind: "go-back", result: "unknown" },
};
const asking = (results = { found: { next: "tell" }, unknown: { next: "sorry" } }) =>
  flowOf({
    find: find("asked", "Order"),
    Order: calling(LOOK_UP, { values: { number: "asked" }, results }),
    tell: reply("It is {{ order.status }}."),
    sorry: reply("We have no order {{ asked }}."),
  });

test("a value goes in under the caller's name, and the flow goes on by the result with what was found", async () => {
  expect(found(asking())).toEqual([]);
  const run = await triage(asking());
  expect(run.reply).toMatchObject({ text: "It is shipped.", origins: expect.arrayContaining(["lookup"]) });
  expect(run.state.trace.map(({ step }) => step)).toEqual(["find", "Order › look", "tell"]);
  expect(drawnPath(asking(), run.state.trace)[1]).toMatchObject({ step: "Order", outcome: "result:found" });
  expect((await triage(asking(), { text: "Where is order 2026999?" })).reply.text).toBe("We have no order 2026999.");
  expect((await triage(asking({ found: { next: "tell" } }), { text: "Where is order 2026999?" })).outcome).toBe(
    "person",
  );
});

test.each([
  { kind: "webhook", url: "https://shop.example/{{ number }}", body: { order: { ids: ["{{ number }}"] } } },
  {
    kind: "lookup",
    source: "http",
    method: "POST",
    url: "https://shop.example/q",
    body: { id: "{{ number }}" },
    access: "public",
    as: "order",
  },
  { kind: "if", branches: [{ conditions: [{ field: "variable", variable: "number", test: "is", value: "1" }] }] },
  { kind: "forward", to: "boss@shop.example", note: "{% if number %}{{ number | upcase }}{% endif %}" },
])("a $kind step inside a call reads the value that it is given", (step) => {
  const flow = flowOf({ find: find("asked", "a"), a: calling({ step }, { values: { number: "asked" } }) });
  const { kind, settings } = compileFlow(flow).steps.get("a › step");
  expect(new Set(kind.uses(settings).flat())).toEqual(new Set(["asked"]));
});

test("renaming a value in the caller keeps it going in", async () => {
  const renamed = withStep(asking(), "find", find("wanted", "Order"));
  expect(found(renamed)).toEqual([]);
  expect((await triage(renamed)).reply.text).toBe("It is shipped.");
});

test("renaming a value that a flow needs updates its steps", () => {
  const renamed = withStep(flowOf(LOOK_UP), "start", { ...LOOK_UP.start, needs: { code: {} } });
  expect(renamed.steps.look.key).toBe("code");
});

test("a flow with no Go back goes back where it would end, but not where it hands over", async () => {
  const flow = flowOf({
    part: calling({ find: find("number", "tell"), tell: reply("About {{ number }}.") }, { next: "mark" }),
    mark: { kind: "label", label: "done" },
  });
  expect(await triage(flow)).toMatchObject({ outcome: "draft", actions: [{ label: "done" }] });
  expect(await triage(flow, { text: "Hello" })).toMatchObject({ outcome: "person", actions: [] });
});

test("mail that comes straight to a flow made for calling goes to a person, and only a try uses the examples", async () => {
  const flow = flowOf({ start: { ...LOOK_UP.start, next: "tell" }, tell: reply("About {{ number }}.") });
  const run = await triage(flow);
  expect(run).toMatchObject({ outcome: "person", proposals: [], halt: { problem: { code: "not-called" } } });
  const tried = await dryRun(compileFlow(flow), { ...run.input, trying: true });
  expect(tried.proposals).toMatchObject([{ text: "About 2026001." }]);
});

describe("the check", () => {
  const nested = (depth, idAt = String) =>
    depth === 0 ? { end: { kind: "person" } } : { inner: calling(nested(depth - 1, idAt), {}, idAt(depth)) };
  const here = { model: true, tables: [], secrets: [], files: [] };
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [at, { kind: "person" }]));

  test.each([
    ["a call with no flow", { a: { kind: "call" } }, "setting-missing", "a"],
    ["a value that the caller lacks", { a: calling({ tell: reply("{{ number }}") }) }, "unknown-variable", "a"],
    ["a broken step inside", { a: calling({ tell: { kind: "reply" } }) }, "setting-missing", "a"],
    ["a link out of the called flow", { a: calling({ tell: reply("Hi", { next: "a" }) }) }, "unknown-step", "a"],
    ["an empty flow", { a: calling({ start: { kind: "called" } }) }, "called-flow-empty", "a"],
    ["a loop round a call", { a: calling({ read: { kind: "mark-read" } }, { next: "a" }) }, "endless-cycle", "a"],
    ["flows that call each other", nested(3, (depth) => `flow${depth % 2}`), "call-cycle", "inner"],
    ["four levels", nested(4), "calls-too-deep", "inner"],
    ["too many steps in all", { a: calling(many), b: calling(many) }, "too-many-steps", undefined],
    ["a name that is taken", { a: calling(nested(0)), "a › end": { kind: "close" } }, "call-name-taken", "a"],
    [
      "a value that would be replaced",
      { a: calling(LOOK_UP, { values: { number: "order.id" } }) },
      "call-value-clash",
      "a",
    ],
    [
      "a start that is not first",
      { a: { kind: "mark-read", next: "b" }, b: { kind: "called" } },
      "called-not-first",
      "b",
    ],
  ])("refuses %s", (_, steps, code, step) => {
    expect(checkFlow(flowOf(steps)).problems).toContainEqual(
      expect.objectContaining({ code, step, severity: "error" }),
    );
  });

  test("allows three levels, unless one of them is the flow itself", () => {
    expect(found(flowOf(nested(3)))).toEqual([]);
    expect(found(flowOf(nested(3)), { ...here, own: { id: "1" } })).toEqual([["call-cycle", "inner"]]);
  });

  test("names a call that no mail reaches once", () => {
    const flow = flowOf({ a: { kind: "person" }, b: calling({ x: reply("Hi", { next: "y" }), y: { kind: "close" } }) });
    expect(found(flow)).toEqual([["unreachable-step", "b"]]);
  });

  test("warns of mail that comes back unanswered at the call's own exit, where an edit adds the hand-over", () => {
    const silent = flowOf({ a: calling({ read: { kind: "mark-read" } }) });
    expect(checkFlow(silent).problems).toMatchObject([{ code: "ends-unanswered", step: "a", path: ["next"] }]);
    const answering = flowOf({ a: calling({ tell: reply("Hi") }) });
    const kept = keepHandOver(answering, silent);
    expect(kept.steps[kept.steps.a.next]).toMatchObject({ kind: "person" });
    const again = { ...kept, steps: { ...kept.steps, a: withCalled(kept.steps.a, answering.steps.a.flow) } };
    expect(keepHandOver(kept, again)).toEqual(answering);
    expect(found(flowOf({ start: { kind: "called", next: "read" }, read: { kind: "mark-read" } }))).toEqual([]);
  });
});

test("the difference shows the steps that a call brings, also where its version number is the same", () => {
  const [before, after] = ["Hi", "Bye"].map((text) => flowOf({ a: calling({ tell: reply(text) }) }));
  expect(diffFlows(before, after)).toMatchObject([{ step: "a › tell", settings: [{ after: { en: "Bye" } }] }]);
  expect(diffFlows(undefined, after).map(({ step }) => step)).toEqual(["a", "a › tell"]);
});

describe("making steps into a flow", () => {
  const flow = shop({
    look: { ...shop().steps.look, notFound: "lawyer" },
    hours: reply("We are open from 9 to 5.", { send: "automatic", next: "wait" }),
    wait: { kind: "wait", amount: 1, answered: "sort", next: "close" },
  });
  const names = Object.keys(flow.steps);
  const split = (whole, chosen, name = "Part") => {
    const { part, calling } = splitOff(whole, chosen, name, say);
    return calling(copyOf(name, 1, part));
  };
  const plain = (value) => JSON.parse(JSON.stringify(value).replaceAll(/(?:Part|Outer) › /g, ""));

  test("leaves the flow that runs as it was, for every choice of steps with one way in, and can be reversed", () => {
    let made = 0;
    for (let mask = 1; mask < 2 ** names.length; mask++) {
      const chosen = names.filter((_, place) => mask & (1 << place));
      let result = flow;
      try {
        result = split(flow, chosen);
      } catch (error) {
        expect(error.problem.code).toBe("two-ways-in");
        continue;
      }
      made++;
      expect(plain(expanded(result)), chosen.join()).toEqual(flow);
      expect(unpacked(result, "Part"), chosen.join()).toEqual(flow);
    }
    expect(made).toBeGreaterThan(50);
  });

  test("names the values that the new flow needs", () => {
    const { part } = splitOff(flow, ["status"], "Part", say);
    expect(part.steps[part.start].needs).toEqual({ number: {}, order: { fields: { status: "" } } });
    expect(found(part)).toEqual([]);
  });

  test("takes steps that read deep into a server's answer, or loop over it", () => {
    const template =
      "{{ order.customer.name }} {{ order.items[0].title }} {% for one in order.items %}{{ one.title }}{% endfor %}";
    const look = { kind: "lookup", source: "http", url: "https://shop.example/q", access: "public", as: "order" };
    const whole = flowOf({ look: { ...look, next: "tell" }, tell: reply(template) });
    expect(found(split(whole, ["tell"]))).toEqual([]);
  });

  test("takes steps that compare and compute with the caller's values, whose types the caller's check knows", () => {
    const conditions = [{ field: "variable", variable: "deadline", test: "before", value: "today" }];
    const whole = flowOf({
      due: { kind: "compute", operation: "add-working-days", value: "today", with: 5, as: "deadline", next: "late" },
      late: { kind: "if", branches: [{ conditions, next: "again" }] },
      again: { kind: "compute", operation: "add-working-days", value: "{{ deadline }}", with: 1, as: "later" },
    });
    const errorsOf = (one) => checkFlow(one).problems.filter(({ severity }) => severity === "error");
    const result = split(whole, ["late", "again"]);
    expect(errorsOf(result)).toEqual([]);
    const amount = { kind: "extract", fields: { deadline: { type: "amount" } }, next: "Part" };
    expect(errorsOf({ ...result, steps: { ...result.steps, due: amount } })).toContainEqual(
      expect.objectContaining({ step: "Part" }),
    );
  });

  test("refuses steps that have an error", () => {
    expect(() => split(shop({ status: { kind: "reply" } }), ["status"])).toThrow("is not filled in");
  });

  test.each([
    ["a joint reply", { asks: ["status", "hours"] }, "workflow"],
    ["the agent's hand-over", { asks: ["status", null] }, "agent"],
    ["a partial reply", { asks: ["status", "legal"] }, "person"],
    ["a hold", { asks: ["status"], replyTo: "other@example.org" }, "workflow"],
  ])("keeps %s inside calls within calls", async (_, mail, route) => {
    const twice = split(split(shop(), ["find", "look", "status"]), ["sort", "Part", "agent"], "Outer");
    const [before, after] = [await triage(shop(), mail), await triage(twice, mail)];
    expect(after.decision.route).toBe(route);
    expect(after.state.trace.map(({ step }) => step)).toContain("Outer › Part › status");
    expect(plain([after.decision, after.proposals, after.outcome])).toEqual(
      plain([before.decision, before.proposals, before.outcome]),
    );
  });
});
