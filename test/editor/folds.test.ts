import { expect, test } from "vitest";
import { branchHeads, foldsOf } from "../../app/(app)/flows/_graph/folds.ts";
import { layOut } from "../../app/(app)/flows/_graph/layout.ts";

const tag = (next?) => ({ kind: "label", label: "x", next });
const flow = {
  format: 1,
  name: "Shop",
  start: "sort",
  steps: {
    sort: { kind: "classify", categories: { a: { next: "a1" }, b: { next: "b1" } }, otherwise: "shared" },
    a1: tag("a2"),
    a2: tag("shared"),
    b1: tag(),
    shared: { kind: "person" },
  },
};

test("a fold hides the steps that only its branch reaches", () => {
  expect([...branchHeads(flow)]).toEqual(["a1", "b1"]);
  const folds = foldsOf(flow, ["a1", "gone"]);
  expect([...folds]).toEqual([["a1", ["a1", "a2"]]]);
  expect([...layOut(flow, () => 100, new Set(folds.get("a1"))).steps.keys()]).toEqual([null, "sort", "b1", "shared"]);
});

test("a branch stays open while a step of it is wanted", () => {
  expect([...foldsOf(flow, ["a1", "b1"], ["a2"]).keys()]).toEqual(["b1"]);
});
