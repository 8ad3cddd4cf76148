import icon from "@lucide/icons/icons/calculator";
import Big from "big.js";
import { z } from "zod";
import { addWorkingDays, workingDaysBetween } from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { addDays, addMonths, daysBetween } from "#engine/calendar/days.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { asTyped, type Phrase, phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import {
  dayOf,
  describeOperand,
  isDays,
  isProblem,
  itemsOf,
  mixedCurrencies,
  numberOf,
  type Operand,
  operandFlaw,
  operandOf,
  pathsIn,
  unreadable,
  type Wanted,
} from "./operands.ts";
import { defineStep, type Origin, type StepContext, type Variable } from "./step.ts";
import { variableName } from "./variables.ts";

const LABELS = {
  "add-days": "A date, some days later",
  "add-working-days": "A date, some working days later",
  "add-months": "A date, some months later",
  "days-between": "The days between two dates",
  "working-days-between": "The working days between two dates",
  add: "One amount plus another",
  subtract: "One amount minus another",
  multiply: "An amount times a number",
  percent: "A percentage of an amount",
  total: "The sum of a list",
  count: "The number of items in a list",
};

type Operation = keyof typeof LABELS;

/** What each takes as `value` and as `with`, and what it gives. */
const SIGNATURES: Record<Operation, { takes: [Wanted, Wanted?]; gives: "date" | "number" | "money" }> = {
  "add-days": { takes: ["date", "days"], gives: "date" },
  "add-working-days": { takes: ["date", "days"], gives: "date" },
  "add-months": { takes: ["date", "days"], gives: "date" },
  "days-between": { takes: ["date", "date"], gives: "number" },
  "working-days-between": { takes: ["date", "date"], gives: "number" },
  add: { takes: ["number", "number"], gives: "money" },
  subtract: { takes: ["number", "number"], gives: "money" },
  multiply: { takes: ["number", "number"], gives: "money" },
  percent: { takes: ["number", "number"], gives: "money" },
  total: { takes: ["list"], gives: "money" },
  count: { takes: ["list"], gives: "number" },
};

const operation = (...is: Operation[]) => ({ key: "operation", is });
const taking = (position: 0 | 1, ...wanted: Wanted[]) =>
  operation(
    ...(Object.keys(LABELS) as Operation[]).filter((one) =>
      wanted.some((kind) => SIGNATURES[one].takes[position] === kind),
    ),
  );

const operand = z.union([z.string(), z.number()]);
const DATE_HELP = phrase("Write today or a date, or insert a value.");

const settings = z
  .strictObject({
    operation: field(choiceOf(LABELS), {
      widget: "choice",
      label: "Work out",
      options: LABELS,
      headings: { "add-days": "Dates", add: "Amounts", total: "Lists" },
    }),
    value: field(operand, {
      widget: "operand",
      label: "Amount",
      variants: [
        { ...taking(0, "date"), label: phrase("From the date"), help: DATE_HELP },
        { ...taking(0, "list"), label: phrase("List") },
      ],
    }),
    with: field(operand.default(""), {
      widget: "operand",
      label: "Other amount",
      showIf: taking(1, "date", "days", "number"),
      variants: [
        { ...operation("add-days"), label: phrase("Days"), help: phrase("A negative number counts back.") },
        {
          ...operation("add-working-days"),
          label: phrase("Working days"),
          help: phrase("Days on which the mailbox is open, by its business hours and holidays."),
        },
        { ...operation("add-months"), label: phrase("Months") },
        { ...taking(1, "date"), label: phrase("To the date"), help: DATE_HELP },
        { ...operation("multiply"), label: phrase("Times") },
        { ...operation("percent"), label: phrase("Per cent") },
      ],
    }),
    column: field(z.string().optional(), {
      widget: "list-field",
      label: "Field of each row",
      ofList: "value",
      showIf: operation("total"),
    }),
    decimals: field(z.int().min(0).max(6).default(2), {
      widget: "number",
      label: "Decimal places",
      showIf: operation("multiply", "percent"),
    }),
    as: field(variableName, { widget: "text", label: "Name the result" }),
    next: nextStep,
  })
  .superRefine((given, check) => {
    for (const key of keysOf(given.operation))
      if (String(given[key]).trim() === "") check.addIssue({ code: "custom", path: [key] });
  });

type Settings = z.output<typeof settings>;

function keysOf(name: Operation) {
  return (["value", "with"] as const).slice(0, SIGNATURES[name].takes.length);
}

export const compute = defineStep({
  kind: "compute",
  title: "Calculate",
  icon,
  tone: "finds",
  description: "Works out a deadline, the days between two dates, a sum or a percentage.",
  settings,
  starting: (say) => ({ operation: "add-working-days", value: say("today"), with: "3", as: say("deadline") }),
  exits: () => [NEXT_EXIT],
  summary: (given) => phrase("Works out {name}: {formula}.", { name: given.as, formula: formulaOf(given) }),
  rungs: () => ["rule"],
  provides: ({ operation, as }) => [
    { name: as, origin: "template", derived: true, types: { "": SIGNATURES[operation].gives } },
  ],
  uses: (given) => pathsIn(...keysOf(given.operation).map((key) => given[key])),
  flaws: (given, typeAt) =>
    keysOf(given.operation).flatMap((key, position) => {
      const wanted = SIGNATURES[given.operation].takes[position];
      const flaw = wanted && operandFlaw(withoutPerCent(given[key]), wanted, typeAt);
      return flaw ? { ...flaw, path: [key] } : [];
    }),
  async run(given, context) {
    const operands = [given.value, given.with].map((one) => operandOf(withoutPerCent(one), context)) as [
      Operand,
      Operand,
    ];
    const used = operands.slice(0, keysOf(given.operation).length);
    const origin = LEAST_TRUSTED_FIRST.find((one) => used.some((operand) => operand.origin === one)) ?? "template";
    try {
      return { outcome: "next", set: { [given.as]: { ...(await resultOf(given, operands, context)), origin } } };
    } catch (error) {
      if (error instanceof SortroomError) return { handOver: error.problem };
      throw error;
    }
  },
});

const LEAST_TRUSTED_FIRST: Origin[] = ["model", "mail", "lookup", "person"];

const withoutPerCent = (setting: string | number) =>
  typeof setting === "string" ? setting.replace(/\s*%\s*$/, "") : setting;

function sure<Value>(read: Value | Problem): Value {
  if (isProblem(read)) throw new SortroomError("invalid", read);
  return read;
}

async function resultOf(
  { operation, column, decimals }: Settings,
  [first, second]: [Operand, Operand],
  context: StepContext,
): Promise<Pick<Variable, "value" | "currency">> {
  const day = (operand: Operand) => sure(dayOf(operand, context));
  const amount = (operand: Operand) => new Big(sure(numberOf(operand)));
  const whole = (count: number) =>
    isDays(count) ? count : sure<number>(unreadable(second, phrase("a whole number up to 3660")));
  const count = () => whole(sure(numberOf(second)));
  const money = (result: Big, parts: Operand[]) => {
    sure(mixedCurrencies(parts));
    const currency = parts.find((part) => part.currency)?.currency;
    return { value: result.toNumber() || 0, ...(currency && { currency }) };
  };

  switch (operation) {
    case "add-days":
      return { value: addDays(day(first), count()) };
    case "add-months":
      return { value: addMonths(day(first), count()) };
    case "add-working-days":
      return { value: sure(addWorkingDays(await calendarOf(context.mailbox), day(first), count()) ?? NEVER_OPEN) };
    case "days-between":
      return { value: daysBetween(day(first), day(second)) };
    case "working-days-between":
      if (!isDays(daysBetween(day(first), day(second))))
        sure(unreadable(second, phrase("a date within ten years of the first")));
      return { value: workingDaysBetween(await calendarOf(context.mailbox), day(first), day(second)) };
    case "add":
      return money(amount(first).plus(amount(second)), [first, second]);
    case "subtract":
      return money(amount(first).minus(amount(second)), [first, second]);
    case "multiply":
      return money(amount(first).times(amount(second)).round(decimals), [first, second]);
    case "percent":
      return money(amount(first).times(amount(second)).div(100).round(decimals), [first]);
    case "total": {
      const items = sure(itemsOf(first, column));
      return money(
        items.reduce((sum, item) => sum.plus(amount(item)), new Big(0)),
        items,
      );
    }
    case "count":
      return { value: sure(itemsOf(first)).length };
  }
}

const NEVER_OPEN: Problem = {
  code: "never-open",
  message: "The mailbox has no open days, so working days cannot be counted.",
  remedy: "Set its business hours in Settings.",
};

function formulaOf({ operation, column, ...given }: Settings): Phrase {
  const [a, b] = [describeOperand(given.value), describeOperand(withoutPerCent(given.with))];
  return {
    "add-days": phrase("{b} days after {a}", { a, b }),
    "add-working-days": phrase("{b} working days after {a}", { a, b }),
    "add-months": phrase("{b} months after {a}", { a, b }),
    "days-between": phrase("the days from {a} to {b}", { a, b }),
    "working-days-between": phrase("the working days from {a} to {b}", { a, b }),
    add: phrase("{a} + {b}", { a, b }),
    subtract: phrase("{a} − {b}", { a, b }),
    multiply: phrase("{a} × {b}", { a, b }),
    percent: phrase("{b}% of {a}", { a, b }),
    total: phrase("the sum of {a}", { a: column ? asTyped(`${a.en}.${column}`) : a }),
    count: phrase("the number of {a}", { a }),
  }[operation];
}
