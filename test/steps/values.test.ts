import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { flowFrom, runSteps } from "../support/flow-run.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

const businessHours = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00" };

async function run(steps, given, { now = Date.UTC(2026, 2, 16, 10), hours = businessHours, row = {} } = {}) {
  const mail = { ...(await parseMail(mailFrom(given), { ours: [OUR_ADDRESS], receivedAt: now })), date: now };
  const mailbox = { address: OUR_ADDRESS, senderName: "Shop", timeZone: "Europe/Prague", businessHours: hours };
  const flow = compileFlow({ format: 1, name: "Test", start: Object.keys(steps)[0], steps });
  return dryRun(flow, { mail, unanswered: [mail], mailbox, now, ports: { lookup: { table: async () => [row] } } });
}

async function found(type, text, pattern = undefined) {
  const { state } = await run({ find: { kind: "extract", fields: { it: { type, pattern } } } }, { text });
  return state.variables.it?.value;
}

test.each([
  ["order-number", "Kde je moje objednávka č. 2026001?", "2026001"],
  ["order-number", "dobry den, objednavka c.2026001 nedorazila", "2026001"],
  ["order-number", "Číslo objednávky: 2026/0042.", "2026/0042"],
  ["order-number", "číslo mé objednávky je 2026 001 234", "2026001234"],
  ["order-number", "K OBJEDNÁVCE ČÍSLO es-10023 z 12. 3. 2026", "ES-10023"],
  ["order-number", "Píšu kvůli OBJ-2026-17, tel. 777 123 456", "OBJ-2026-17"],
  ["order-number", "obj. 55123 za 1 200 Kč", "55123"],
  ["order-number", "Where is order #10045? I paid $120.", "10045"],
  ["order-number", "my order no. 10045 (order 10045)", "10045"],
  ["order-number", "2026001", "2026001"],
  ["order-number", "objednávka 12.3.2026 nedorazila", undefined],
  ["order-number", "objednávka 1 500 Kč, objednávka 1500 Kč, order 200 pcs", undefined],
  ["order-number", "objednávky 2026001 a 2026002", undefined],
  ["order-number", "Volejte 777123456, PSČ 11000", undefined],
  ["amount", "Zaplatil jsem 1 299,90 Kč.", 1299.9],
  ["amount", "cena 1.299,- Kč", 1299],
  ["amount", "vraťte mi 450,-", 450],
  ["amount", "12\u00a0500 kc za 2 kusy", 12500],
  ["amount", "I paid $1,299.50 on 3 May", 1299.5],
  ["amount", "EUR 12,5", 12.5],
  ["amount", "objednávka 2026001 350 Kč", 350],
  ["amount", "100 Kč nebo 200 Kč", undefined],
  ["number", "chci 12 kusů", 12],
  ["number", "váží 1.250", undefined],
  ["date", "doručit 12. 3. 2026", "2026-03-12"],
  ["date", "dne 5.4.26 odpoledne", "2026-04-05"],
  ["date", "objednáno 28.12. večer", "2025-12-28"],
  ["date", "do 1. července", "2026-07-01"],
  ["date", "2. zari 2025", "2025-09-02"],
  ["date", "by March 3rd, 2026 please", "2026-03-03"],
  ["date", "on 25/12/2026", "2026-12-25"],
  ["date", "on 01/02/2026", undefined],
  ["date", "31. 2. 2026", undefined],
  ["phone", "tel.: +420 777 123 456", "+420777123456"],
  ["email", "pište na Jana@Example.cz.", "jana@example.cz"],
])("%s in %j is %j", async (type, text, value) => {
  expect(await found(type, text)).toBe(value);
});

test("an own pattern gives its first group, and one that would hang other engines just finds nothing", async () => {
  expect(await found("text", "Kód: zx-77", "kód: (\\w+-\\d+)")).toBe("zx-77");
  expect(await found("text", `${"a".repeat(40_000)}!`, "^(a+)+b$")).toBeUndefined();
});

const holds = async (condition, mail = {}, how = {}) =>
  (await run({ if: { kind: "if", branches: [{ conditions: [condition] }] } }, mail, how)).state.trace[0].outcome ===
  "branch:0";

test.each([
  [{ field: "sender", test: "is", value: "DANA@example.com" }, {}, true],
  [{ field: "domain", test: "is", value: "@example.com" }, {}, true],
  [{ field: "domain", test: "ends-with", value: "example.com" }, { from: "a@eu.example.com" }, true],
  [{ field: "domain", test: "ends-with", value: "example.com" }, { from: "a@notexample.com" }, false],
  [{ field: "sender", test: "is", value: "a@example.com, B@example.com" }, { from: "b@example.com" }, true],
  [{ field: "sender", test: "is", value: "Ann Lee <a@example.com>; b@example.com" }, { from: "a@example.com" }, true],
  [{ field: "sender", test: "is", value: "a@example.com b@example.com" }, { from: "c@example.com" }, false],
  [{ field: "sender", test: "is-not", value: "a@example.com b@example.com" }, { from: "b@example.com" }, false],
  [{ field: "sender", test: "contains", value: "Ann Lee" }, { from: "joanna@example.org" }, false],
  [{ field: "sender", test: "contains", value: "boss," }, { from: "b@example.com" }, false],
  [{ field: "sender", test: "contains", value: "Ann <ann@example.com>" }, { from: "joanna@example.org" }, false],
  [{ field: "domain", test: "ends-with", value: "a.example, @b.example" }, { from: "x@eu.b.example" }, true],
  [{ field: "recipient", test: "is-not", value: "b@shop.example" }, { headers: { Cc: "b@shop.example" } }, false],
  [{ field: "subject", test: "contains", value: "faktura c." }, { subject: "FAKTURA Č. 7" }, true],
  [{ field: "text", test: "matches", value: "\\d{3} ?kč" }, { text: "Asi 300 Kč" }, true],
  [{ field: "text", test: "contains", value: "refund" }, { text: "Thanks\n\n> refund" }, false],
  [{ field: "header", header: "X-Priority", test: "less-than", value: 3 }, { headers: { "X-Priority": "1" } }, true],
  [{ field: "attachment", test: "absent" }, {}, true],
  [{ field: "language", test: "is", value: "cs" }, { text: "Dobrý den, kdy mi přijde zboží? Děkuji." }, true],
  [{ field: "automated", test: "yes" }, { headers: { "Auto-Submitted": "auto-replied" } }, true],
  [{ field: "authenticated", test: "no" }, {}, true],
])("the condition %j on %j is %s", async (condition, mail, expected) => {
  expect(await holds(condition, mail)).toBe(expected);
});

test("business hours follow the mailbox's time zone, summer time and night shifts", async () => {
  const open = (time, hours = businessHours) =>
    holds({ field: "business-hours", test: "yes" }, {}, { now: Date.parse(time), hours });
  expect(await open("2026-01-05T07:30Z")).toBe(false);
  expect(await open("2026-07-07T07:30Z")).toBe(true);
  expect(await open("2026-07-07T15:00Z")).toBe(false);
  expect(await open("2026-07-04T10:00Z")).toBe(false);
  expect(await open("2026-07-04T01:00Z", { days: [5], from: "22:00", to: "06:00" })).toBe(true);
});

const withRow = (step, row) => run({ find: { kind: "lookup", table: "orders", next: "use" }, use: step }, {}, { row });

test("cells are compared and calculated with as Czechs write them, and a doubt goes to a person", async () => {
  const template = "{% if row.total > 1000 %}{{ row.total | plus: 0.1 }} {{ row.day | date: '%Y-%m-%d' }}{% endif %}";
  const { proposals } = await withRow({ kind: "reply", template }, { total: "1 299,90 Kč", day: "12. 3. 2026" });
  expect(proposals[0].text).toBe("1300 2026-03-12");

  const large = {
    kind: "if",
    branches: [{ conditions: [{ field: "variable", variable: "row.total", test: "more-than", value: "1000" }] }],
  };
  expect((await withRow(large, { total: "1 299,90" })).state.trace[1].outcome).toBe("branch:0");
  expect((await withRow(large, { total: "1.299" })).halt.problem.code).toBe("cannot-compare");
});

test.each(["Status: {{ row.status }}", "{{ row }}", "{% if row.status %}Sent{% endif %}"])(
  "%j with an empty cell goes to a person, never to a customer",
  async (template) => {
    expect(await withRow({ kind: "reply", template }, { status: " " })).toMatchObject({
      outcome: "person",
      proposals: [],
    });
  },
);

test.each([
  ['{% include "footer" %}', "template"],
  ['{% if sender.name %}{% render "footer" %}{% endif %}', "template"],
  ['{% layout "page" %}Hello', "translations.cs"],
])("%s cannot be published, and a version that has it still runs", async (text, setting) => {
  const texts = setting === "template" ? { template: text } : { template: "Hello", translations: { cs: text } };
  const steps = { tell: { kind: "reply", ...texts } };
  expect(checkFlow(flowFrom(steps)).problems).toMatchObject([
    { severity: "error", code: "template-includes", path: setting.split(".") },
  ]);
  expect((await runSteps(steps)).outcome).toBe(setting === "template" ? "person" : "draft");
});
