import { numberFrom } from "./compare.ts";
import { AMOUNT_TESTS, COUNT_TESTS, DATE_TESTS, LIST_TESTS, SPAN_TESTS, TEXT_TESTS } from "./condition-tests.ts";
import type { Condition } from "./conditions.ts";
import { operandFlaw, pathIn, variableFlaw } from "./operands.ts";
import type { Flaw } from "./problems.ts";
import type { TypeAt } from "./step.ts";

/** Why a condition could be judged for no mail at all. */
export function conditionFlaw(condition: Condition, typeAt: TypeAt): Flaw | undefined {
  const { field, variable = "", rows, column, test, value } = condition;
  const at = (key: string, flaw: Omit<Flaw, "path"> | undefined) => flaw && { ...flaw, path: [key] };
  if (field !== "variable")
    return test in AMOUNT_TESTS ? at("value", orderFlaw(condition, undefined, typeAt)) : undefined;

  const noList = (rows || test in LIST_TESTS) && at("variable", variableFlaw(variable, "list", typeAt));
  if (noList) return noList;
  if (test in LIST_TESTS) return test in COUNT_TESTS ? at("value", operandFlaw(value, "number", typeAt)) : undefined;
  if (test === "present" || test === "absent") return undefined;

  const path = rows ? [variable, "0", column].filter(Boolean).join(".") : variable;
  const type = typeAt(path);
  const looksInside = type === "list" && (test === "contains" || test === "does-not-contain");
  if (type === "row" || (type === "list" && !looksInside) || (looksInside && typeAt(`${path}.0`) === "row"))
    return { code: "holds-several", values: { name: variable }, path: [rows ? "column" : "variable"] };

  if (test in SPAN_TESTS || test in DATE_TESTS) {
    const backwards = test in SPAN_TESTS && (numberFrom(value) ?? 0) < 0;
    if (backwards) return { code: "needs-days", values: { value }, path: ["value"] };
    const wanted = test in SPAN_TESTS ? "days" : "date";
    return at("variable", variableFlaw(path, "date", typeAt)) ?? at("value", operandFlaw(value, wanted, typeAt));
  }
  if (test in AMOUNT_TESTS) return at("value", orderFlaw(condition, type, typeAt));
  if (test in TEXT_TESTS && test !== "matches" && String(value).includes("{{") && !pathIn(value))
    return { code: "needs-one-value", values: { value }, path: ["value"] };
  const isEquality = test === "is" || test === "is-not";
  const isTyped = type === "date" || type === "money";
  return isEquality && (isTyped || RELATIVE.test(String(value)))
    ? at("value", orderFlaw(condition, type, typeAt))
    : undefined;
}

/** How people write a day that moves. */
const RELATIVE = /\b(?:days?|weeks?|months?|years?) ago\b|^\s*p[řr]ed \d+ (?:dn|t[ýy]d|m[ěe]s)/i;

/** These tests order two numbers or two dates. */
function orderFlaw({ field, value }: Condition, type: ReturnType<TypeAt>, typeAt: TypeAt) {
  const asDate = operandFlaw(value, "date", typeAt);
  const asNumber = operandFlaw(value, "number", typeAt);
  if (field !== "variable" && pathIn(value)) return { code: "needs-number" as const, values: { value } };
  if (type === "date") return asDate;
  if (type === "money" || type === "number") return asNumber;
  return asDate && asNumber && (/\p{L}{3}/u.test(String(value)) ? asDate : asNumber);
}
