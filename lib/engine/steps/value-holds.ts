import { daysBetween } from "#engine/calendar/days.ts";
import type { Problem } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { clip, fold, oneLine } from "#platform/base/text.ts";
import { compareValues } from "./compare.ts";
import { AMOUNT_TESTS, DATE_TESTS, LIST_TESTS, SPAN_TESTS, type Test } from "./condition-tests.ts";
import type { Condition } from "./conditions.ts";
import {
  dayOf,
  isBlank,
  isProblem,
  itemsOf,
  mixedCurrencies,
  numberOf,
  type Operand,
  operandAt,
  operandOf,
  pathIn,
  todayIn,
  unreadable,
  valueLacking,
} from "./operands.ts";
import { matchesPattern } from "./pattern.ts";
import type { StepContext } from "./step.ts";

/** Whether something holds, or why that cannot be told. */
export type Verdict = boolean | Problem;

/** A doubt counts only if the other verdicts leave the matter open. */
export function together(match: "all" | "any", verdicts: Verdict[]): Verdict {
  const decisive = match === "any";
  return verdicts.includes(decisive) ? decisive : (verdicts.find(isProblem) ?? !decisive);
}

/** For a condition on a variable. */
export function valueHolds(condition: Condition, context: StepContext): Verdict {
  const { variable = "", rows, column, test } = condition;
  const subject = operandAt(variable, context);
  if (subject.unclear) return subject.unclear;
  if (!rows && !(test in LIST_TESTS)) return oneHolds(subject, condition, context);
  const items = itemsOf(subject, column);
  if (isProblem(items)) return items;
  if (test === "empty" || test === "not-empty") return (items.length === 0) === (test === "empty");
  if (test in LIST_TESTS) {
    const count = numberOf(operandOf(condition.value, context));
    return isProblem(count) ? count : inOrder(test, items.length - count);
  }
  const verdicts = items.map((item) => oneHolds(item, condition, context));
  // "All of their orders are paid" must not hold for somebody with none.
  return items.length > 0 && together(rows ?? "any", verdicts);
}

function oneHolds(subject: Operand, { test, value: setting }: Condition, context: StepContext): Verdict {
  const { value } = subject;
  if (test === "present" || test === "absent")
    return (isBlank(value) || (Array.isArray(value) && value.length === 0)) === (test === "absent");
  const other = operandOf(setting, context);
  // An optional value that the mail lacks is simply not there, as a header may not be. A row's missing field is a doubt.
  const isUnset = value === undefined && !subject.name.includes(".");
  if (isUnset && test in AMOUNT_TESTS) return false;
  if (test in AMOUNT_TESTS) return orderHolds(test, subject, other, context);
  if (test in DATE_TESTS || test in SPAN_TESTS) return dateHolds(test, subject, other, context);

  const isDenial = test === "is-not" || test === "does-not-contain";
  // A blank cell says that it is not so. A field that is not there says nothing.
  if (value === undefined && isDenial && !isUnset) return valueLacking(subject.name);
  const isVariable = test !== "matches" && pathIn(setting) !== undefined;
  if (isVariable && (isBlank(other.value) || typeof other.value === "object"))
    return unreadable(other, phrase("one value"));
  const wanted = String(isVariable ? other.value : setting);
  const equals = (one: unknown) =>
    plain(String(one)) === plain(wanted) ||
    (compareValues(one, other.value, context.mailbox.timeZone) === 0 && !mixedCurrencies([subject, other]));

  if (isBlank(value)) return isDenial;
  if (typeof value === "object") {
    const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== "object");
    if (isPlainList && (test === "contains" || test === "does-not-contain")) return value.some(equals) !== isDenial;
    return unreadable(subject, phrase("one value"));
  }
  return test === "is" || test === "is-not"
    ? equals(value) !== isDenial
    : textHolds(test, [String(value).trim()], wanted);
}

export const plain = (text: string) => fold(oneLine(text));

/** A step's conditions ask about the same long text one after another. */
let lastLong = { text: "", plain: "" };
const LONG = 200;

function plainOnce(text: string): string {
  if (text.length < LONG) return plain(text);
  if (text !== lastLong.text) lastLong = { text, plain: plain(text) };
  return lastLong.plain;
}

/** Whether any of the texts passes, or for a denial whether none does. */
export function textHolds(test: Test, texts: string[], value: string): boolean {
  const wanted = plain(value);
  const any = (passes: (text: string) => boolean) => texts.some((text) => passes(plainOnce(text)));
  switch (test) {
    case "contains":
    case "does-not-contain":
      return any((text) => text.includes(wanted)) === (test === "contains");
    case "is":
    case "is-not":
      return any((text) => text === wanted) === (test === "is");
    case "starts-with":
      return any((text) => text.startsWith(wanted));
    case "ends-with":
      return any((text) => text.endsWith(wanted));
    case "matches":
      return texts.some((text) => matchesPattern(value, text));
    default:
      return texts.length > 0 === (test === "present");
  }
}

export function orderHolds(test: Test, subject: Operand, other: Operand, { mailbox }: StepContext): Verdict {
  const lacking = [subject, other].find(({ value }) => isBlank(value) || typeof value === "object");
  if (lacking) return unreadable(lacking, phrase("a number"));
  const order = compareValues(subject.value, other.value, mailbox.timeZone);
  if (order === undefined) return incomparable(String(subject.value), String(other.value));
  return mixedCurrencies([subject, other]) ?? inOrder(test, order);
}

function dateHolds(test: Test, subject: Operand, other: Operand, context: StepContext): Verdict {
  const day = dayOf(subject, context);
  if (isProblem(day)) return day;
  if (test in DATE_TESTS) {
    const otherDay = dayOf(other, context);
    return isProblem(otherDay) ? otherDay : inOrder(test, daysBetween(otherDay, day));
  }
  const days = numberOf(other);
  if (isProblem(days)) return days;
  const ago = daysBetween(day, todayIn(context));
  if (test === "more-than-days-ago") return ago > days;
  const away = test === "within-last-days" ? ago : -ago;
  return away >= 0 && away <= days;
}

/** The signs of a difference that each test lets pass. */
const SIGNS: Partial<Record<Test, number[]>> = {
  "more-than": [1],
  "less-than": [-1],
  "at-least": [0, 1],
  "at-most": [-1, 0],
  after: [1],
  before: [-1],
  "on-or-after": [0, 1],
  "on-or-before": [-1, 0],
  "count-is": [0],
  "count-more-than": [1],
  "count-less-than": [-1],
};

const inOrder = (test: Test, difference: number) => SIGNS[test]?.includes(Math.sign(difference)) === true;

function incomparable(found: string, compared: string): Problem {
  const [value, wanted] = [clip(found, 60), clip(compared, 60)];
  return {
    code: "cannot-compare",
    message: `"${value}" and "${wanted}" are not clearly two numbers or two dates, so they cannot be compared.`,
    remedy: "Settle this mail yourself. Write numbers as 1234.5 and dates as 2026-03-12.",
    values: { value, wanted },
  };
}
