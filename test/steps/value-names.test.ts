import { expect, test } from "vitest";
import { describeCondition } from "#engine/steps/conditions.ts";
import { valueLacking } from "#engine/steps/operands.ts";
import { valueName } from "#engine/steps/order-fields.ts";
import { missingValue } from "#engine/steps/template.ts";
import { translatorFor } from "../../app/_i18n/translate.ts";
import catalogue from "../../messages/cs.json" with { type: "json" };

const czech = translatorFor("cs", catalogue);

test("cards and notes name an order's fields as the pickers do", () => {
  const label = describeCondition({
    field: "variable",
    variable: "order.delivered_on",
    test: "after",
    value: "{{ order.shipped_on }}",
  });
  expect(label.en).toBe("order › Day delivered is after order › Day shipped");
  expect(czech.phrase(label)).toMatch(/^order › Den doručení /);
  for (const problem of [valueLacking, missingValue].map((lacking) => lacking("objednávka.delivered_on"))) {
    expect(problem.message).toContain("objednávka › Day delivered");
    expect(czech.problem(problem).message).toContain("objednávka › Den doručení");
  }
});

test("another row's fields are not taken for an order's", () => {
  const paths = ["ticket.number", "order.constructor", "order.items.0", "amount"];
  expect(paths.map((path) => valueName(path).en)).toEqual(paths);
});
