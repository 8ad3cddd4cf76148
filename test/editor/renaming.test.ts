import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { renameStep } from "#engine/flow/links.ts";
import { mergeFlows } from "#engine/flow/merge.ts";
import { withStep } from "#engine/flow/rename-values.ts";
import { formOf } from "#engine/steps/form.ts";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { valuesPlacedIn } from "#engine/steps/template-values.ts";

const flowOf = (steps) => ({ format: 1, name: "Shop", start: Object.keys(steps)[0], steps });
const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const when = (variable, value, next) => ({
  kind: "if",
  branches: [{ conditions: [{ field: "variable", variable, test: "is", value }], next }],
});
const changed = (flow, name, settings) => withStep(flow, name, { ...flow.steps[name], ...settings });

const shop = (number, order) =>
  flowOf({
    find: { kind: "extract", fields: { [number]: { type: "order-number" } }, next: "look" },
    look: { kind: "lookup", table: "orders", column: "id", key: number, as: order, next: "ask" },
    ask: { kind: "lookup", source: "http", url: `https://shop.example/{{ ${number} }}`, as: "parcel", next: "test" },
    test: when(`${order}.status`, "order", "answer"),
    answer: reply(
      `Your order {{ ${number} }}\r\n{% if ${order}.status == "order" %}{{${order}.status|append: ${number}}}{% endif %}` +
        `{% for order in parcel.orders %}{{ order.name }}{% endfor %}{{ parcel.order }}`,
      { translations: { cs: `Číslo 📦\n{{ ${number} }}` } },
    ),
  });

test("a renamed value is renamed in conditions, keys, addresses and templates, and nowhere else", () => {
  const flow = shop("number", "order");
  expect(changed(flow, "look", { as: "nákup" })).toEqual(shop("number", "nákup"));
  expect(changed(flow, "find", { fields: { no: { type: "order-number" } } })).toEqual(shop("no", "order"));
});

test("an amount's wording follows it, also in a template that is half written", () => {
  const flow = flowOf({
    find: { kind: "extract", fields: { sum: { type: "amount" } }, next: "answer" },
    answer: reply("{{ sum_text }} {{ sum }} {% if"),
  });
  const { answer } = changed(flow, "find", { fields: { total: { type: "amount" } } }).steps;
  expect(answer.template).toBe("{{ total_text }} {{ total }} {% if");
});

test("a name that another step still provides keeps its users", () => {
  const flow = flowOf({
    first: { kind: "lookup", table: "orders", as: "order", next: "second" },
    second: { kind: "lookup", table: "people", as: "order", next: "answer" },
    answer: reply("{{ order.status }}"),
  });
  expect(changed(flow, "second", { as: "customer" }).steps.answer).toEqual(flow.steps.answer);
});

test("a condition follows a renamed category", () => {
  const sorting = (name) =>
    flowOf({ sort: { kind: "classify", categories: { [name]: { next: "test" } } }, test: when("category", name) });
  expect(withStep(sorting("refund"), "sort", sorting("returns").steps.sort)).toEqual(sorting("returns"));
});

test("the form knows which settings name a value", () => {
  const naming = STEP_KINDS.flatMap((kind) =>
    formOf(kind).flatMap(({ key, namesValue }) => (namesValue ? `${kind.kind}.${key}` : [])),
  );
  expect(naming).toEqual(expect.arrayContaining(["extract.fields", "lookup.as"]));
  expect(naming).not.toContain("classify.categories");
});

test("what a template names itself is not a missing value", () => {
  const template =
    "{% assign a = 1 %}{% for item in parcel.items %}{{ forloop.index }}{{ item.name }}{{ a }}{% endfor %}";
  expect(valuesPlacedIn(template).map(({ path }) => path)).toEqual([["parcel", "items"]]);
  const { problems } = checkFlow(changed(shop("number", "order"), "answer", { template }));
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
});

const SORTED = flowOf({
  sort: { kind: "classify", categories: { refund: { next: "a" }, order: { next: "b" } } },
  a: reply("Refund"),
  b: reply("Order"),
});
const told = (before, after) =>
  diffFlows(before, after).map(({ type, step, was, settings }) => [type, step, was, settings?.length]);

test("a renamed step is one change, and the steps that lead to it are none", () => {
  const renamed = renameStep(renameStep(SORTED, "a", "refund"), "sort", "Sort");
  expect(told(SORTED, renamed)).toEqual([
    ["changed", "Sort", "sort", 0],
    ["changed", "refund", "a", 0],
  ]);
  expect(told(SORTED, changed(renameStep(SORTED, "a", "c"), "c", { template: "New" }))).toEqual([
    ["changed", "c", "a", 1],
  ]);
});

test("a colleague's edit lands in the step that was renamed meanwhile", () => {
  const [renamed, edited] = [renameStep(SORTED, "a", "refund"), changed(SORTED, "a", { template: "New" })];
  const both = { flow: renameStep(edited, "a", "refund"), conflicts: [] };
  expect(mergeFlows(SORTED, renamed, edited, "Petr")).toEqual(both);
  expect(mergeFlows(SORTED, edited, renamed, "Petr")).toEqual(both);
});

test("a request's body follows a renamed value, and a reply follows a webhook's renamed answer", () => {
  const returning = (number, label) =>
    flowOf({
      find: { kind: "extract", fields: { [number]: { type: "order-number" } }, next: "create" },
      create: {
        kind: "webhook",
        url: "https://shop.example/returns",
        body: { order: { ids: [`{{ ${number} }}`], copies: 1 } },
        as: label,
        next: "answer",
      },
      answer: reply(`{{ ${label}.url }}`),
    });
  const flow = returning("number", "label");
  expect(changed(flow, "find", { fields: { no: { type: "order-number" } } })).toEqual(returning("no", "label"));
  expect(changed(flow, "create", { as: "slip" })).toEqual(returning("number", "slip"));
});
