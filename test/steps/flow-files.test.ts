import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { variablesAt } from "#engine/flow/check-variables.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { flowSchema } from "#engine/flow/json-schema.ts";
import { mergeFlows } from "#engine/flow/merge.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { formOf } from "#engine/steps/form.ts";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { IN } from "../support/languages.ts";

const flowOf = (steps) => ({ format: 1, name: "Test", start: Object.keys(steps)[0], steps });
const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const orders = { name: "Orders", columns: [{ key: "status", title: "Status" }], public: false };
const resources = { model: false, tables: [orders], secrets: [], files: [] };
const problemsOf = (steps) =>
  checkFlow(flowOf(steps), resources).problems.map(({ severity, code, step }) => `${severity} ${code} ${step}`);

const ADDRESSES = { forward: { to: "books@shop.example" }, webhook: { url: "https://shop.example/labels" } };

test.each(STEP_KINDS.filter(({ starting }) => starting).map((kind) => [kind.kind, kind]))(
  "a new %s step lacks at most its address, and has a form in both languages",
  (_name, kind) => {
    for (const { phrase } of [IN.en, IN.cs]) {
      const settings = kind.settings.parse({ ...kind.starting(phrase), ...ADDRESSES[kind.kind] });
      expect(JSON.stringify(kind.starting(phrase))).not.toContain("example.com");
      expect(phrase(kind.summary(settings))).not.toContain("undefined");
      expect(phrase(kind.description)).toBeTruthy();
    }
    expect(formOf(kind).map(({ key }) => key)).toEqual(Object.keys(kind.settings.shape));
  },
);

test("the published JSON Schema is current (node scripts/flow-schema.ts writes it)", () => {
  expect(JSON.parse(readFileSync("docs/flow.schema.json", "utf8"))).toEqual(flowSchema());
});

test("problems are found on the step that has them", () => {
  const find = { kind: "lookup", table: "orders", as: "order" };
  expect(problemsOf({ a: reply("Hi"), b: reply("Lost") })).toEqual(["warning unreachable-step b"]);
  expect(problemsOf({ a: reply("Hi", { next: "b" }), b: { kind: "mark-read", next: "a" } })).toEqual([
    "error endless-cycle b",
  ]);
  expect(problemsOf({ a: reply("Hi", { next: "b" }), b: { kind: "wait", amount: 1, answered: "a" } })).toEqual([]);
  expect(problemsOf({ a: reply("{{ sender.nmae }}") })).toEqual(["error unknown-variable a"]);
  expect(
    problemsOf({ a: reply("{% assign x = 1 %}{% for y in (1..2) %}{{ x }}{{ y }}{{ forloop.index }}{% endfor %}") }),
  ).toEqual([]);
  expect(
    problemsOf({
      find: { ...find, next: "good", notFound: "none" },
      good: reply("{{ order.status }}", { next: "typo" }),
      typo: reply("{{ order.state }}"),
      none: reply("{{ order.status }}"),
    }).sort(),
  ).toEqual(["error unknown-variable none", "error unknown-variable typo"]);
  expect(problemsOf({ a: { kind: "write", instructions: "Hi" } })).toEqual(["warning model-missing a"]);
  const thenReply = (step) => problemsOf({ a: { ...step, next: "b" }, b: reply("Hi") });
  expect(thenReply({ ...find, table: "stock" })).toEqual(["warning table-missing a"]);
  expect(thenReply({ ...find, column: "id", key: "mail.subject" })).toEqual(["error unknown-column a"]);
  expect(thenReply({ kind: "webhook", url: "https://example.com", secret: "crm" })).toEqual([
    "warning secret-missing a",
  ]);
  const files = [{ from: "label", secret: "carrier" }];
  const making = { kind: "webhook", url: "https://example.com", as: "label", next: "b" };
  expect(problemsOf({ a: making, b: reply("Hi", { files }) })).toEqual(["warning file-secret-missing b"]);
});

test("an automatic step that could get a model's text is pointed out", () => {
  const steps = (askModel) => ({
    find: { kind: "extract", fields: { number: { type: "order-number" } }, askModel, next: "tell" },
    tell: reply("{{ number }}", { send: "automatic" }),
  });
  expect(problemsOf(steps(true))).toEqual(["warning model-text-waits tell"]);
  expect(problemsOf(steps(false))).toEqual([]);
});

test.each([
  { kind: "forward", to: "{{ sender.address }}" },
  { kind: "forward", to: "a@example.com, b@example.com" },
  { kind: "webhook", url: "https://{{ mail.subject }}/hook" },
  { kind: "lookup", source: "http", url: "https://{{ mail.subject }}/x" },
  { kind: "lookup", source: "http", url: "https://example.com{{ mail.subject }}" },
  { kind: "lookup", source: "http", url: "https://example.com/{{ mail.subject | raw }}" },
  { kind: "extract", fields: { sender: {} } },
  { kind: "if", branches: [{ conditions: [{ field: "text", test: "matches", value: "(a{900}){900}" }] }] },
  { kind: "label", label: "\\Deleted" },
])("%j is refused", (step) => {
  expect(problemsOf({ a: step })).toEqual(["error bad-setting a"]);
});

test("the picker offers what earlier steps provide, even to a step that is not valid yet", () => {
  const flow = flowOf({ find: { kind: "lookup", table: "orders", as: "order", next: "tell" }, tell: reply("") });
  const { steps, problems } = checkFlow(flow, resources);
  expect(problems).toMatchObject([{ code: "setting-missing", step: "tell", path: ["template"] }]);
  expect(variablesAt("tell", flow.start, steps, resources)).toContainEqual({
    path: "order.status",
    origin: "lookup",
    title: "Status",
  });
});

test("a flow file reads with a byte-order mark, and a broken one names the cause", () => {
  const text = JSON.stringify(flowOf({ a: reply("Dobrý den") }));
  const read = (content) => () => readFlow(Buffer.from(content));
  expect(read(`\ufeff${text}\r\n`)().steps.a.template).toBe("Dobrý den");
  expect(read(text.replace("template", "Template"))).toThrow('"a" has the unknown setting "Template"');
  expect(read(text.replace('"steps":{', '"steps":{"a":{"kind":"person"},'))).toThrow('"a" is used twice');
  expect(read(Buffer.from(text, "latin1"))).toThrow("UTF-8");
  expect(read("[".repeat(5000) + "]".repeat(5000))).toThrow("nested");
});

const sort = (categories) => ({ kind: "classify", categories });

test("a difference is told in the words of the form, and defaults are no change", () => {
  const before = flowOf({
    sort: sort({ refund: { keywords: ["refund"], next: "a" } }),
    a: reply("Hi"),
    b: reply("Bye"),
  });
  const after = flowOf({
    sort: sort({ refund: { keywords: ["refund", "return"], next: "b" }, thanks: {} }),
    b: reply("Bye", { send: "after-approval" }),
  });
  const [changed, removed, ...rest] = diffFlows(before, after);
  expect(changed.settings.map(({ label, before, after }) => [label.en, before?.en, after?.en])).toEqual([
    ["Categories › refund › Keywords", "refund", "refund, return"],
    ["Category", undefined, "thanks"],
    ["refund › Leads to", "a", "b"],
  ]);
  expect([removed, rest]).toMatchObject([{ type: "removed", step: "a" }, []]);
});

test("two people who each add a step of the same name keep their own connections", () => {
  const base = flowOf({ sort: sort({ x: {}, y: {} }) });
  const mine = flowOf({ sort: sort({ x: { next: "reply" }, y: {} }), reply: reply("For x") });
  const theirs = flowOf({ sort: sort({ x: {}, y: { next: "reply" } }), reply: reply("For y") });
  const { steps } = mergeFlows(base, mine, theirs, "Petr").flow;
  expect(Object.values(steps.sort.categories).map(({ next }) => steps[next].template)).toEqual(["For x", "For y"]);
});

test("a step that one person removes stays if the other has just connected it", () => {
  const base = flowOf({ a: reply("A"), b: reply("B") });
  const { flow, conflicts } = mergeFlows(
    base,
    flowOf({ a: reply("A") }),
    flowOf({ ...base.steps, a: reply("A", { next: "b" }) }),
    "Petr",
  );
  expect([flow.steps.b, conflicts]).toEqual([reply("B"), [{ type: "kept", step: "b" }]]);
});

test("no merge loses a text that either person wrote", () => {
  const base = flowOf({ a: reply("a"), b: reply("b"), c: reply("c") });
  const edits = fc.dictionary(fc.constantFrom("a", "b", "c", "d"), fc.option(fc.constantFrom("one", "two", "three")));
  const edited = (changes) => {
    const steps = { ...base.steps };
    for (const [name, text] of Object.entries(changes)) {
      if (text) steps[name] = reply(name + text);
      else delete steps[name];
    }
    return { ...base, steps };
  };
  const noLoss = fc.property(edits, edits, (mine, theirs) => {
    const kept = Object.values(mergeFlows(base, edited(mine), edited(theirs), "Petr").flow.steps).map(
      ({ template }) => template,
    );
    const written = [mine, theirs].flatMap(Object.entries).flatMap(([name, text]) => (text ? name + text : []));
    expect(kept).toEqual(expect.arrayContaining(written));
  });
  fc.assert(noLoss, { seed: 3, numRuns: 300 });
});
