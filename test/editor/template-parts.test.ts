import { expect, test } from "vitest";
import { diffFlows } from "#engine/flow/diff.ts";
import { differenceOf } from "../../app/_ui/difference.ts";
import { partsOf, TEMPLATE_WORDS } from "../../app/(app)/topics/template-parts.ts";

test.each([
  ['{{ sender.name | split: " " | first }}', { is: "firstName" }],
  ["{{objednávka.number}}", { is: "value", path: "objednávka.number" }],
  ["{{ order.total | money: order.currency }}", { is: "value", path: "order.total", format: "money" }],
  ['{{ name | default: "friend" }}', { is: "value", path: "name", filters: '| default: "friend"' }],
  ["{%- if order.shipped_on -%}", { is: "if", path: "order.shipped_on" }],
  ["{% endif %}", { is: "endif" }],
  ["{% if total > 5 %}", { is: "code", code: "if total > 5" }],
])("%s is put in words that hide nothing of what it does", (tag, meaning) => {
  expect(partsOf(`Hello ${tag}.`)).toEqual([{ text: "Hello " }, { text: tag, meaning }, { text: "." }]);
});

test("a comparison of templates keeps each tag whole", () => {
  const saying = (field) => `Your parcel has the number {{ order.${field} }}, and is on its way.`;
  expect(differenceOf(saying("id"), saying("number"), TEMPLATE_WORDS).parts.map(({ value }) => value)).toEqual([
    "Your parcel has the number ",
    "{{ order.id }}",
    "{{ order.number }}",
    ", and is on its way.",
  ]);
});

test("a flow's changes say which texts are templates", () => {
  const steps = {
    answer: { kind: "reply", template: "Hello", translations: { cs: "Ahoj" }, next: "agent" },
    agent: { kind: "agent", instructions: "Never write {{ this }}." },
  };
  const settings = diffFlows(null, { format: 1, name: "Shop", start: "answer", steps }).flatMap((one) => one.settings);
  expect(settings.flatMap(({ template, after }) => (template ? after.en : []))).toEqual(["Hello", "Ahoj"]);
});
