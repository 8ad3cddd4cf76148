import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { renameStep } from "#engine/flow/links.ts";
import { withValue } from "#engine/flow/settings.ts";
import { STEP_KINDS, stepKind } from "#engine/steps/kinds.ts";
import { connect, copySteps, insertSteps, moveStep, newStep, removeSteps } from "../../app/(app)/flows/_graph/edits.ts";
import { START } from "../../app/(app)/flows/_graph/exits.ts";
import { layOut } from "../../app/(app)/flows/_graph/layout.ts";

const flowOf = (steps) => ({ format: 1, name: "Shop", start: Object.keys(steps)[0] ?? "", steps });
const reply = (more = {}) => ({ kind: "reply", template: "On its way.", ...more });
const sort = (categories, more = {}) => ({ kind: "classify", categories, ...more });
const SHOP = flowOf({
  sort: sort({ order: { next: "find" } }),
  find: { kind: "lookup", table: "orders", next: "answer" },
  answer: reply(),
});
const HAND_OVER = { kind: "person", unlessAnswered: true };

const at = (step, outcome = "next") => ({ step, outcome });
const edited = (flow, ...changes) => changes.reduce((one, change) => keepHandOver(one, change(one)), flow);
const adding = (kind, exit) => (flow) => insertSteps(flow, exit, newStep(stepKind(kind), String)).flow;
const openPaths = (flow) =>
  checkFlow(flow).problems.flatMap(({ code, values }) => (code === "ends-unanswered" ? values.way : []));

describe("an edit keeps the hand-over", () => {
  test.each(["label", "move", "mark-read", "forward", "webhook", "extract", "lookup", "classify", "if", "wait"])(
    "behind a new %s step, whose removal leaves the flow as it was",
    (kind) => {
      for (const exit of [at("sort", "otherwise"), at("find", "not-found")]) {
        const flow = edited(SHOP, adding(kind, exit));
        expect([openPaths(flow), flow.steps["Hand to a person"]]).toEqual([[], HAND_OVER]);
        expect(edited(flow, (one) => removeSteps(one, [stepKind(kind).title]))).toEqual(SHOP);
      }
    },
  );

  test.each([
    ["a new category", (flow) => withValue(flow, ["steps", "sort", "categories", "other"], {})],
    ["a deleted reply", (flow) => removeSteps(flow, ["answer"])],
    ["a reply dragged elsewhere", (flow) => moveStep(flow, "answer", at("sort", "otherwise"))],
    ["a pasted look-up", (flow) => insertSteps(flow, at("sort", "otherwise"), copySteps(flow, ["find"])).flow],
    ["a connection that is taken away", (flow) => connect(flow, at("sort", "category:order"), undefined)],
  ])("after %s", (_edit, change) => {
    expect(openPaths(change(SHOP))).toHaveLength(1);
    expect(openPaths(edited(SHOP, change))).toEqual([]);
  });

  test("after an acknowledgement too, where the exit went to a person", () => {
    const flow = flowOf({ ack: reply({ next: "find" }), find: SHOP.steps.find, answer: reply() });
    expect(edited(flow, adding("label", at("find", "not-found"))).steps.Label.next).toBe("Hand to a person");
    expect(edited(flow, adding("label", at("answer"))).steps.Label.next).toBeUndefined();
  });

  test("until a reply takes its place, while a hand-over of the author's own stays", () => {
    const flow = edited(flowOf({}), adding("label", START), adding("reply", at("Label")));
    expect(Object.keys(flow.steps)).toEqual(["Label", "Reply from a template"]);
    const own = edited(flowOf({ ask: { kind: "person" } }), adding("reply", START));
    expect(own.steps["Reply from a template"].next).toBe("ask");
  });

  test("when a fork is deleted whose one branch closes mail", () => {
    const flow = flowOf({
      tag: { kind: "mark-read", next: "sort" },
      sort: sort({ thanks: { next: "enough" } }),
      enough: { kind: "close" },
    });
    expect(edited(flow, (one) => removeSteps(one, ["sort"])).steps.tag.next).toBe("Hand to a person");
  });

  test("and leaves a path that was open before, through renamings and additions", () => {
    const flow = edited(
      flowOf({ sort: sort({ thanks: {} }) }),
      (one) => renameStep(one, "sort", "topic"),
      (one) => withValue(one, ["steps", "topic", "categories"], { praise: {} }),
      adding("label", at("topic", "category:praise")),
    );
    expect(openPaths(flow)).toEqual(['"topic" (praise) → "Label"']);
  });

  test("in any series of edits", () => {
    const edit = fc.tuple(
      fc.constantFrom("add", "add", "paste", "connect", "open", "remove", "move"),
      fc.nat(),
      fc.nat(),
    );
    const property = fc.property(fc.array(edit, { maxLength: 20, size: "max" }), (edits) => {
      let flow = SHOP;
      for (const [action, a, b] of edits) {
        const pick = (list, number) => list[number % list.length];
        const exit = pick(layOut(flow, () => 100).exits, a).ref;
        const name = pick(Object.keys(flow.steps), b);
        const changes = {
          add: adding(pick(STEP_KINDS, b).kind, exit),
          paste: (one) => insertSteps(one, exit, copySteps(one, [name, one.start])).flow,
          connect: (one) => connect(one, exit, name),
          open: (one) => connect(one, exit, undefined),
          remove: (one) => removeSteps(one, [name]),
          move: (one) => moveStep(one, name, exit),
        };
        flow = edited(flow, changes[name ? action : "add"]);
        expect(openPaths(flow)).toEqual([]);
        expect(checkFlow(flow).problems.map(({ code }) => code)).not.toContain("unknown-step");
      }
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

describe("the check for paths that end unanswered", () => {
  const robot = (test) => ({ field: "automated", test });
  const other = { field: "attachment", test: "present" };
  const branching = (...branches) =>
    openPaths(
      flowOf({ a: { kind: "if", branches, otherwise: "b" }, b: { kind: "mark-read" }, ask: { kind: "person" } }),
    );

  test("passes over those that only automated mail can take", () => {
    const rest = '"a" (Otherwise) → "b"';
    expect(branching({ conditions: [robot("yes"), other] })).toEqual([rest]);
    expect(branching({ name: "either", match: "any", conditions: [robot("yes"), other] })).toEqual([
      '"a" (either)',
      rest,
    ]);
    expect(branching({ conditions: [robot("no")], next: "ask" }, { conditions: [other] })).toEqual([]);
    expect(branching({ conditions: [robot("no"), other], next: "ask" })).toEqual([rest]);
  });

  test("counts an answer that ends a wait as new mail, and a forward as no reply", () => {
    const waiting = {
      a: reply({ next: "b" }),
      b: { kind: "wait", amount: 1, answered: "c" },
      c: { kind: "mark-read" },
    };
    expect(openPaths(flowOf(waiting))).toEqual(['"b" (They answered) → "c"']);
    expect(openPaths(flowOf({ a: { kind: "forward", to: "books@example.com" } }))).toEqual(['"a"']);
  });
});
