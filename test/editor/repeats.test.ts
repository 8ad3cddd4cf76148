import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";

const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const repeats = (steps) =>
  checkFlow({ format: 1, name: "Shop", start: Object.keys(steps)[0], steps })
    .problems.filter(({ code }) => code === "reply-repeated")
    .map(({ severity, values }) => ({ severity, ...values }));
const followedBy = (reminder) => ({
  ask: reply("Which order?", { next: "wait" }),
  wait: { kind: "wait", amount: 3, next: "remind" },
  remind: reminder,
});

test("a follow-up with the first reply's text is warned of", () => {
  expect(repeats(followedBy(reply("Which order?", { send: "automatic" })))).toEqual([
    { severity: "warning", step: "remind", first: "ask" },
  ]);
  expect(repeats(followedBy(reply("Do you still need help?")))).toEqual([]);
});

test("two branches may have one text", () => {
  const sort = { kind: "classify", categories: { x: { next: "a" }, y: { next: "b" } } };
  expect(repeats({ sort, a: reply("Thanks"), b: reply("Thanks") })).toEqual([]);
});
