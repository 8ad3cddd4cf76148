import { globSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { outlinesOf } from "#engine/flow/outline.ts";
import { formOf } from "#engine/steps/form.ts";
import { STEP_KINDS, stepKind } from "#engine/steps/kinds.ts";
import {
  connect,
  copySteps,
  insertSteps,
  moveStep,
  removeSteps,
  restoreSteps,
} from "../../app/(app)/flows/_graph/edits.ts";
import { backedByAgent, exitsOf, START } from "../../app/(app)/flows/_graph/exits.ts";
import { layOut } from "../../app/(app)/flows/_graph/layout.ts";
import { optionsOf, withKeyRenamed, withNameFollowing, withSetting } from "../../app/(app)/flows/_graph/values.ts";

const EMPTY = { format: 1, name: "Shop", start: "", steps: {} };
const SHOP = {
  ...EMPTY,
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { order: { next: "find" }, refund: { next: "ask" } }, otherwise: "ask" },
    find: { kind: "lookup", table: "orders", next: "answer", notFound: "ask" },
    answer: { kind: "reply", template: "On its way." },
    ask: { kind: "person" },
  },
};
const after = (step, outcome = "next") => ({ step, outcome });
const one = (name, step) => ({ start: name, steps: { [name]: step } });
const fresh = (kind) => one(kind.kind, { kind: kind.kind, ...kind.starting?.(String) });

describe("adding a step", () => {
  test("the first one becomes the start", () => {
    expect(insertSteps(EMPTY, START, one("ask", { kind: "person" })).flow).toMatchObject({ start: "ask" });
  });

  test("one put into a connection leads on to what was there, under a free name", () => {
    const { flow, names } = insertSteps(SHOP, after("find"), one("answer", { kind: "mark-read" }));
    expect(names).toEqual(["answer 2"]);
    expect(flow.steps).toMatchObject({ find: { next: "answer 2" }, "answer 2": { next: "answer" } });
  });

  test("a new fork changes nothing for mail that takes none of its branches", () => {
    const { flow } = insertSteps(SHOP, START, fresh(stepKind("if")));
    expect(flow).toMatchObject({ start: "if", steps: { if: { otherwise: "sort" } } });
  });

  test("copied steps keep their connections to each other, and no others", () => {
    const { flow } = insertSteps(SHOP, after("sort", "category:refund"), copySteps(SHOP, ["answer", "find"]));
    expect(flow.steps.sort.categories.refund.next).toBe("find 2");
    expect(flow.steps["find 2"]).toEqual({ kind: "lookup", table: "orders", next: "answer 2" });
    expect(flow.steps["answer 2"].next).toBe("ask");
  });
});

describe("removing and moving", () => {
  test("the gap that a step leaves is closed", () => {
    expect(removeSteps(SHOP, ["find"]).steps.sort.categories.order.next).toBe("answer");
    expect(removeSteps(SHOP, ["ask"]).steps.sort).toEqual({
      kind: "classify",
      categories: { order: { next: "find" }, refund: {} },
    });
    expect(removeSteps(SHOP, Object.keys(SHOP.steps))).toEqual(EMPTY);
  });

  test("closing a cycle's gap does not tie a step to itself", () => {
    const cycle = {
      ...EMPTY,
      start: "a",
      steps: { a: { kind: "mark-read", next: "b" }, b: { kind: "mark-read", next: "a" } },
    };
    expect(removeSteps(cycle, ["b"]).steps).toEqual({ a: { kind: "mark-read" } });
  });

  test("a moved step takes its side branch along, and its old place closes", () => {
    const { steps } = moveStep(SHOP, "find", after("sort", "category:refund"));
    expect(steps.sort.categories).toEqual({ order: { next: "answer" }, refund: { next: "find" } });
    expect(steps.find).toMatchObject({ next: "ask", notFound: "ask" });
  });

  test("a step cannot be moved into its own side branch", () => {
    expect(moveStep(SHOP, "sort", after("answer"))).toBe(SHOP);
  });

  test("an assistant's steps are taken back while a person's edit stays", () => {
    const suggested = insertSteps(SHOP, after("find"), one("tag", { kind: "mark-read" })).flow;
    const edited = connect(suggested, after("answer"), "ask");
    expect(restoreSteps(edited, ["find", "tag"], SHOP)).toEqual(connect(SHOP, after("answer"), "ask"));
    expect(restoreSteps(removeSteps(SHOP, ["sort"]), ["sort"], SHOP)).toEqual(SHOP);
  });
});

describe("a form being filled in", () => {
  test("a step keeps its branches while a setting is wrong", () => {
    const halfTyped = { kind: "if", branches: [{ conditions: [{ field: "subject", test: "contains" }], next: "x" }] };
    expect(exitsOf(halfTyped).map(({ next }) => next)).toEqual(["x", undefined]);
  });

  test("a renamed category keeps its place and its connection", () => {
    const categories = withKeyRenamed(SHOP.steps.sort.categories, "order", "delivery");
    expect(Object.entries(categories)[0]).toEqual(["delivery", { next: "find" }]);
  });

  test("a condition on something else gets a test that fits it, and keeps nothing hidden", () => {
    const { fields } = formOf(stepKind("if"))[0].fields.find(({ key }) => key === "conditions");
    const condition = { field: "header", header: "X-Spam", test: "contains", value: "yes" };
    expect(withSetting(fields, condition, "field", "automated")).toEqual({ field: "automated", test: "yes" });
  });

  test("a new condition that is turned to the sender does not hold for everybody", () => {
    const { fields, item } = formOf(stepKind("if"))[0].fields.find(({ key }) => key === "conditions");
    expect(withSetting(fields, item.starting, "field", "sender")).toEqual({ field: "sender", test: "is" });
  });

  test("a date and an amount are offered the tests that can work for them", () => {
    const { fields } = formOf(stepKind("if"))[0].fields.find(({ key }) => key === "conditions");
    const typeOf = (path) => ({ due: "date", total: "money" })[path];
    const onDate = withSetting(fields, { field: "variable", test: "contains" }, "variable", "due", typeOf);
    expect(onDate.test).toBe("within-last-days");
    const offered = optionsOf(
      fields.find(({ key }) => key === "test"),
      onDate,
      typeOf,
    );
    expect(["before", "contains", "empty"].filter((one) => offered.includes(one))).toEqual(["before"]);
    expect(withSetting(fields, onDate, "variable", "total", typeOf).test).toBe("more-than");
  });

  test("a value is named after its kind until somebody names it", () => {
    const field = formOf(stepKind("extract")).find(({ key }) => key === "fields");
    const follow = (items, name) =>
      Object.keys(withNameFollowing(field, items, { ...items, [name]: { type: "amount-due" } }, String));
    expect(follow({ order_number: { type: "order-number" } }, "order_number")).toEqual(["amount_to_pay"]);
    expect(follow({ amount_to_pay: {}, value_2: { type: "text" } }, "value_2")).toEqual([
      "amount_to_pay",
      "amount_to_pay_2",
    ]);
    expect(follow({ sum: { type: "text" } }, "sum")).toEqual(["sum"]);
  });

  test("a step with nothing filled in, and each ready-made branch, can be drawn and opened", () => {
    const branches = globSync("workflows/branches/*.json").map((file) => JSON.parse(readFileSync(file, "utf8")));
    for (const flow of [...STEP_KINDS.map(({ kind }) => one(kind, { kind })), ...branches])
      expect(() => backedByAgent(outlinesOf(flow)), flow.start).not.toThrow();
    for (const flow of branches) expect([...outlinesOf(flow).keys()]).toEqual(Object.keys(flow.steps));
  });
});

test("a branch sits under its exit, in the order of the categories, and a shared step below all that lead to it", () => {
  const { steps, exits } = layOut(SHOP, () => 100);
  const [order, refund, otherwise] = exits
    .filter(({ ref }) => ref.step === "sort")
    .map(({ x, width }) => x + width / 2);
  expect(order).toBe(steps.get("find").x + steps.get("find").width / 2);
  expect(order < refund && refund < otherwise).toBe(true);
  expect(steps.get("ask").y).toBeGreaterThan(steps.get("find").y);
});

test("after any series of edits no connection dangles and nothing overlaps", () => {
  const edit = fc.tuple(fc.constantFrom("add", "add", "paste", "connect", "remove", "move"), fc.nat(), fc.nat());
  const property = fc.property(fc.array(edit, { maxLength: 30, size: "max" }), (edits) => {
    let flow = SHOP;
    for (const [action, a, b] of edits) {
      const pick = (list, number) => list[number % list.length];
      const exit = pick(layOut(flow, () => 100).exits, a).ref;
      const name = pick(Object.keys(flow.steps), b);
      if (action === "add" || !name) flow = insertSteps(flow, exit, fresh(pick(STEP_KINDS, b))).flow;
      else if (action === "paste") flow = insertSteps(flow, exit, copySteps(flow, [name, flow.start])).flow;
      else if (action === "connect") flow = connect(flow, exit, name);
      else if (action === "remove") flow = removeSteps(flow, [name]);
      else flow = moveStep(flow, name, exit);
    }
    const { steps, exits } = layOut(flow, () => 100);
    expect(exits.filter(({ exit, target }) => exit.next !== target)).toEqual([]);
    expect(steps.size).toBe(Object.keys(flow.steps).length + 1);
    const boxes = [...steps.values(), ...exits];
    const overlap = (a, b) =>
      a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 150 });
});
