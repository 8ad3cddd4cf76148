import { describe, expect, test } from "vitest";
import { checkFlow, requireValidFlow } from "#engine/flow/check.ts";
import { flowFrom, runSteps } from "../support/flow-run.ts";
import { mailFrom } from "../support/mail.ts";

const lookUp = { kind: "lookup", table: "orders", as: "order", next: "use" };
const on = (variable, test, value = undefined, more = {}) => ({ field: "variable", variable, test, value, ...more });
const ifStep = (conditions, match = "all") => ({ kind: "if", branches: [{ conditions: [conditions].flat(), match }] });

/** True, false, or the code of the reason that a person gets. */
async function verdict(conditions, row, { match, ...how } = {}) {
  const { state, halt } = await runSteps({ lookUp, use: ifStep(conditions, match) }, { row, ...how });
  return state.trace[1].outcome ? state.trace[1].outcome === "branch:0" : halt.problem.code;
}

describe("conditions", () => {
  test.each([
    ["2026-03-02", true],
    ["2026-03-01", false],
    ["2026-03-16", true],
    ["2026-03-17", false],
    ["2026-03-01T23:30:00Z", true],
    ["2026-03-01T22:59:59.999Z", false],
    ["2026-03-01T18:30:00-05:00", true],
    ["2026-03-02T00:30:00+0200", false],
    ["2026-03-01 23:30:00 UTC", true],
    ["2026-03-01T23:30:00", false],
    ["Sun, 01 Mar 2026 23:30:00 +0000", true],
    ["2. 3. 2026", true],
    ["1.3.2026 23:30", false],
    ["2.\u00a0března\u00a02026", true],
    ["Monday, March 2, 2026", true],
    ["3/13/2026 2:05 PM", true],
    ["02-Mar-26", true],
    ["20260302", true],
    [Date.parse("2026-03-01T23:30Z") / 1000, true],
    [Date.parse("2026-03-01T22:30Z"), false],
    ["03/04/2026", "value-unreadable"],
    ["0000-00-00 00:00:00", "value-unreadable"],
    ["0001-01-01T00:00:00Z", "value-unreadable"],
    ["1970-01-01T00:00:00Z", "value-unreadable"],
    ["soon", "value-unreadable"],
    [" ", "value-lacking"],
    [null, "value-lacking"],
    [undefined, "value-lacking"],
  ])("delivered on %j is within the last 14 days of 16 March in Prague: %s", async (deliveredAt, expected) => {
    expect(await verdict(on("order.deliveredAt", "within-last-days", "14"), { deliveredAt })).toBe(expected);
  });

  test("days end at the mailbox's midnight, also when the clocks change between them", async () => {
    const within = (now, timeZone = undefined) =>
      verdict(on("order.day", "within-last-days", 14), { day: "2026-03-20" }, { now, timeZone });
    expect(await within("2026-04-03T21:59Z")).toBe(true);
    expect(await within("2026-04-03T22:00Z")).toBe(false);
    expect(await within("2026-04-04T03:59Z", "America/New_York")).toBe(true);
  });

  const order = {
    ...{ paid: "10. 3. 2026", due: "2026-03-16", total: "1 299,90 Kč", limit: 1299.9, note: "", none: null },
    tags: ["non-vip", "Wholesale"],
    returns: [],
    items: [
      { name: "Sencha", price: "450" },
      { name: "Gift card", price: null },
    ],
  };
  const rows = (rows, column) => ({ rows, column });

  test.each([
    [on("order.paid", "before", "{{ order.due }}"), true],
    [on("order.due", "before", "today"), false],
    [on("order.due", "on-or-before", "dnes"), true],
    [on("order.due", "is", "today"), true],
    [on("order.paid", "after", "9. 3. 2026"), true],
    [on("order.paid", "on-or-after", "{{ order.none }}"), "value-lacking"],
    [on("order.paid", "more-than-days-ago", 5), true],
    [on("order.paid", "more-than-days-ago", 6), false],
    [on("order.due", "within-next-days", 0), true],
    [on("order.paid", "within-next-days", 30), false],
    [on("order.total", "at-least", "{{ order.limit }}"), true],
    [on("order.total", "more-than", "{{ order.limit }}"), false],
    [on("order.total", "at-most", "1300 CZK"), true],
    [on("order.total", "less-than", "€2000"), "mixed-currencies"],
    [on("order.note", "less-than", 100), "value-lacking"],
    [on("order.note", "is-not", "fraud"), true],
    [on("order.staus", "is-not", "cancelled"), "value-lacking"],
    [on("order.note", "is", "{{ order.none }}"), "value-lacking"],
    [on("order", "present"), true],
    [on("order.returns", "absent"), true],
    [on("order.returns", "empty"), true],
    [on("order.items", "not-empty"), true],
    [on("order.refunds", "empty"), "value-lacking"],
    [on("order.total", "empty"), "value-unreadable"],
    [on("order.items", "count-is", 2), true],
    [on("order.items", "count-more-than", 2), false],
    [on("order.items", "count-less-than", "3"), true],
    [on("order.tags", "contains", "wholesale"), true],
    [on("order.tags", "contains", "vip"), false],
    [on("order.items", "does-not-contain", "Sencha"), "value-unreadable"],
    [on("order.items", "contains", "gift", rows("any", "name")), true],
    [on("order.items", "contains", "gift", rows("all", "name")), false],
    [on("order.items", "more-than", 400, rows("any", "price")), true],
    [on("order.items", "more-than", 400, rows("all", "price")), "value-lacking"],
    [on("order.returns", "is", "done", rows("all", "status")), false],
  ])("%j is %s", async (condition, expected) => {
    expect(await verdict(condition, order)).toBe(expected);
  });

  test.each([
    ["more-than", "otherwise"],
    ["less-than", "otherwise"],
    ["is-not", "branch:0"],
    ["does-not-contain", "branch:0"],
  ])("an optional value that the mail lacks is no doubt for %s", async (name, outcome) => {
    const find = {
      kind: "extract",
      askModel: false,
      fields: { sum: { type: "amount", required: false } },
      next: "use",
    };
    const { state } = await runSteps({ find, use: ifStep(on("sum", name, 1000)) });
    expect(state.trace[1].outcome).toBe(outcome);
  });

  test("a row's own currency counts for its amounts", async () => {
    expect(await verdict(on("order.total", "less-than", "500 Kč"), { total: 90, currency: "EUR" })).toBe(
      "mixed-currencies",
    );
  });

  test("a doubt does not matter where the other conditions decide, in either order", async () => {
    const recent = on("order.none", "within-last-days", 14);
    expect(await verdict([recent, on("order.none", "present")], order)).toBe(false);
    expect(await verdict([recent, on("order.none", "absent")], order, { match: "any" })).toBe(true);
  });

  test("a holiday is a public one or the owner's own, and with no country it is not guessed", async () => {
    const holiday = (now, how = {}) => verdict({ field: "holiday", test: "yes" }, {}, { now, ...how });
    expect(await holiday("2026-12-31T23:30Z")).toBe(true);
    expect(await holiday("2027-01-02T10:00Z")).toBe(false);
    expect(await holiday("2027-01-04T10:00Z", { hours: { closed: [{ from: "2027-01-04", to: "2027-01-04" }] } })).toBe(
      true,
    );
    expect(await holiday("2027-01-01T10:00Z", { timeZone: "UTC" })).toBe("holidays-unknown");
  });
});

describe("before publishing", () => {
  const fields = { due: { type: "date" }, sum: { type: "amount" } };
  const flowWith = (use) => flowFrom({ find: { kind: "extract", fields, next: "lookUp" }, lookUp, use });
  const compute = (operation, value, other = undefined) => ({
    kind: "compute",
    operation,
    value,
    with: other,
    as: "it",
  });

  test.each([
    [ifStep(on("order.day", "more-than", "14 days ago")), "needs-date"],
    [ifStep(on("order.day", "after", "14 days ago")), "needs-date"],
    [ifStep(on("order.day", "is", "před 14 dny")), "needs-date"],
    [ifStep(on("order.day", "before", "01/02/2026")), "needs-date"],
    [ifStep(on("order.day", "within-last-days", "two weeks")), "needs-days"],
    [ifStep(on("order.day", "within-last-days", -14)), "needs-days"],
    [ifStep(on("order.total", "more-than", "1.299")), "needs-number"],
    [ifStep({ field: "header", header: "X-Score", test: "more-than", value: "5+" }), "needs-number"],
    [ifStep(on("due", "more-than", 14)), "needs-date"],
    [ifStep(on("sum", "within-last-days", 14)), "holds-no-date"],
    [ifStep(on("sum", "less-than", "{{ due }}")), "holds-no-number"],
    [ifStep(on("sum", "count-is", 1)), "holds-no-list"],
    [ifStep(on("order", "is", "paid")), "holds-several"],
    [ifStep(on("order.note", "is", "No. {{ sum }}")), "needs-one-value"],
    [ifStep(on("due", "before", "{{ typo }}")), "unknown-variable"],
    [compute("add-days", "tomorrow", 3), "needs-date"],
    [compute("add-working-days", "today", 1.5), "needs-days"],
    [compute("percent", "{{ due }}", 10), "holds-no-number"],
    [compute("total", "12"), "needs-list"],
    [compute("add", "{{ sum }}"), "setting-missing"],
    [ifStep(on("due", "more-than", "today")), undefined],
    [ifStep(on("order.total", "more-than", "1 500 Kč")), undefined],
    [compute("percent", "{{ sum }}", "15 %"), undefined],
  ])("%j has the error %s, at its setting", (use, code) => {
    const errors = checkFlow(flowWith(use)).problems.filter(({ severity }) => severity === "error");
    expect(errors).toMatchObject(code ? [{ code, step: "use", path: expect.any(Array) }] : []);
  });

  test("a version that was published with such a comparison still runs, and a person gets the mail", async () => {
    const old = on("order.day", "more-than", "14 days ago");
    expect(() => requireValidFlow(flowWith(ifStep(old)))).toThrow(/14 days ago.*is within the last/s);
    expect(await verdict(old, { day: "2026-03-12" })).toBe("cannot-compare");
  });

  test("what is worked out from a model's value is warned of in an automatic step", () => {
    const flow = flowWith({ ...compute("add-days", "{{ due }}", 1), next: "tell" });
    flow.steps.tell = { kind: "reply", template: "{{ it }}", send: "automatic" };
    expect(checkFlow(flow).problems).toMatchObject([{ code: "model-text-waits", step: "tell" }]);
  });
});

describe("Calculate", () => {
  const row = {
    day: "2026-04-01T22:30:00Z",
    total: "1 299,90 Kč",
    items: [{ price: 0.1 }, { price: "0,2" }],
    none: "",
  };
  const run = (settings, how = {}) =>
    runSteps({ lookUp, use: { kind: "compute", as: "it", ...settings } }, { row, ...how });

  test.each([
    ["add-days", "{{ order.day }}", 14, "2026-04-16"],
    ["add-days", "today", -16, "2026-02-28"],
    ["add-working-days", "{{ order.day }}", 1, "2026-04-07"],
    ["add-months", "31. 1. 2026", 1, "2026-02-28"],
    ["add-months", "2024-02-29", 24, "2026-02-28"],
    ["days-between", "today", "{{ order.day }}", 17],
    ["working-days-between", "2026-04-01", "2026-04-08", 3],
    ["add", 0.1, "0,2", 0.3],
    ["subtract", "{{ order.total }}", "99,90 Kč", 1200],
    ["multiply", 1.005, 1, 1.01],
    ["percent", "{{ order.total }}", "15 %", 194.99],
    ["total", "{{ order.items }}", undefined, 0.3],
    ["count", "{{ order.items }}", undefined, 2],
  ])("%s of %j and %j is %j", async (operation, value, other, expected) => {
    expect((await run({ operation, value, with: other, column: "price" })).state.variables.it.value).toBe(expected);
  });

  test("a result keeps the origin and the currency of what it was made from", async () => {
    const { state } = await run({ operation: "percent", value: "{{ order.total }}", with: 10 });
    expect(state.variables.it).toEqual({ value: 129.99, origin: "lookup", currency: "CZK" });
  });

  test.each([
    [{ operation: "add-days", value: "{{ order.none }}", with: 1 }, "value-lacking"],
    [{ operation: "add-days", value: "today", with: "{{ order.total }}" }, "value-unreadable"],
    [{ operation: "add", value: "{{ order.total }}", with: "5 EUR" }, "mixed-currencies"],
    [{ operation: "total", value: "{{ order.items }}", column: "cost" }, "value-lacking"],
    [{ operation: "add-working-days", value: "today", with: 1 }, "never-open"],
  ])("%j goes to a person", async (settings, code) => {
    expect((await run(settings, { hours: { days: [] } })).halt.problem.code).toBe(code);
  });
});

describe("in a reply", () => {
  const row = { day: "2026-03-11T23:30:00Z", total: "1299.9", currency: "CZK", fee: "€5" };
  const values = "{{ order.day | long_date }}, {{ order.total | money: order.currency }}";
  async function reply(use, text = "Hello") {
    const find = { kind: "extract", fields: { sum: { type: "amount", required: false } }, next: "lookUp" };
    const run = await runSteps({ find, lookUp, use: { kind: "reply", ...use } }, { row, source: mailFrom({ text }) });
    return run.proposals[0]?.text.replaceAll("\u00a0", " ") ?? run.halt.problem.code;
  }

  test("dates and amounts are written in the language of the text that they stand in", async () => {
    const czech = "Dobrý den, kdy mi přijde zboží? Děkuji.";
    const template = `We will send it to you on ${values}`;
    expect(await reply({ template }, czech)).toBe("We will send it to you on 12 March 2026, CZK 1,299.90");
    expect(await reply({ template, translations: { cs: values } }, czech)).toBe("12. března 2026, 1 299,90 Kč");
    expect(await reply({ template: `Dobrý den, vrátíme vám ${values}` })).toContain("12. března 2026, 1 299,90 Kč");
  });

  test.each([
    ["{{ sum }} {{ sum | json }} {{ sum | money }} {{ sum | times: 3 | money }}", "1200.1 1200.1 €1,200.10 €3,600.30"],
    ["{% if sum == 1200.1 and sum > 1000 %}{{ sum | number: 'de' }}{% endif %}", "1.200,1"],
    ["{{ order.fee | money: order.currency }} {{ 0.1 | plus: 0.2 }}", "€5 0.3"],
    ["{{ order.day | date: '%d %H:%M' }} {{ '2026-07-01T23:30:00' | date: '%d %H:%M' }}", "12 00:30 01 23:30"],
    ["{{ order.total | long_date }}", "template-failed"],
  ])("%j reads %j", async (template, expected) => {
    expect(await reply({ template }, "I have paid you 1200.10 EUR for this")).toBe(expected);
  });
});
