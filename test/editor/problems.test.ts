import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { IN } from "../support/languages.ts";

const flowOf = (step) => ({ format: 1, name: "Test", start: "a", steps: { a: step } });
const orders = { name: "orders", columns: [{ key: "status", title: "Status" }], public: false };
const resources = { model: true, tables: [orders], secrets: [], files: [] };
const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const when = (condition) => ({ kind: "if", branches: [{ conditions: [condition] }] });

test.each([
  [{ kind: "label", label: "x".repeat(201) }, "label", "Use at most 200 characters.", "Použijte nejvýše 200 znaků."],
  [{ kind: "wait", amount: 1.5 }, "amount", "Enter a whole number.", "Zadejte celé číslo."],
  [{ kind: "agent", instructions: "Hi", limits: { steps: 0 } }, "limits.steps", "Enter 1 or more.", "Zadejte 1 nebo"],
  [{ kind: "classify", categories: { x: { keywords: ["?"] } } }, "categories.x.keywords.0", "a letter", "písmeno"],
  [reply("Hi {{ sender.name"), "template", "not close: {{ sender.name.", "ukončení pro: {{ sender.name."],
  [reply("{{ sender.name | shout }}"), "template", "filter named: shout.", "filtr s názvem: shout."],
  [reply("{% loop %}"), "template", "filter named: loop.", "filtr s názvem: loop."],
  [reply("{% if %}{% endif %}"), "template", "cannot be read here", "nelze přečíst v tomto místě"],
  [reply("Hi", { translations: { cs: "{{ stav }}" } }), "translations.cs", "uses stav", "hodnotu stav"],
  [reply("Hi", { attachments: ["missing:form.pdf"] }), "attachments", '"form.pdf"', "„form.pdf“"],
  [when({ field: "text", test: "matches", value: "(a" }), "branches.0.conditions.0.value", "here: (a.", "místě: (a."],
  [when({ field: "variable", variable: "sum", test: "present" }), "branches.0.conditions.0.variable", "sum", "hodnotu"],
  [{ kind: "lookup", table: "stock" }, "table", 'the table "stock"', "tabulku „stock“"],
  [{ kind: "lookup", table: "orders", column: "id", key: "mail.subject" }, "column", "the column", "ve sloupci"],
  [{ kind: "webhook", url: "https://example.com", secret: "crm" }, "secret", "the secret", "tajný klíč"],
])("%j is at fault in %s, in plain words of either language", (step, path, english, czech) => {
  const [problem] = checkFlow(flowOf(step), resources).problems;
  expect(problem.path.join(".")).toBe(path);
  const [en, cs] = ["en", "cs"].map((locale) => IN[locale].problem(problem).message);
  expect([en, cs]).toEqual([expect.stringContaining(english), expect.stringContaining(czech)]);
  expect(`${en} ${cs}`).not.toMatch(/expected|Invalid|Too (big|small)|line:|regexp|\.\d\b/);
});

test.each([
  ['{"format": 1,\n"name": }', "není to platný JSON"],
  ['{"format": 1, "name": "Shop", "steps": {}}', "nesedí položka „start“. Vyplňte"],
  ['{"format": 1, "name": "Shop", "start": "a", "steps": {"a": {}}}', "v kroku „a“ nesedí položka „kind“."],
  ["[]", "Toto není soubor s postupem. Zadejte objekt"],
])("the file %s is refused in Czech", (text, czech) => {
  const czechly = (error) => IN.cs.problem(error.problem).message.includes(czech);
  expect(() => readFlow(Buffer.from(text))).toThrow(expect.toSatisfy(czechly));
});

test("a file's author is told the setting's key", () => {
  const file = JSON.stringify(flowOf({ kind: "classify", categories: { x: { keywords: ["?"] } } }));
  expect(() => readFlow(Buffer.from(file))).toThrow("(Setting: categories.x.keywords.0)");
});

test("a fault in a file's step is named by the step, and not by its path", () => {
  const file = Buffer.from(JSON.stringify(flowOf({ kind: 5 })));
  expect(() => readFlow(file)).toThrow('This is not a flow file. In "a", "kind" is not right. Enter text.');
});
