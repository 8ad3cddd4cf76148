import { type Day, localClock } from "#engine/calendar/days.ts";
import type { Problem } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import { asTyped, type Phrase, phrase } from "#platform/base/phrase.ts";
import { clip } from "#platform/base/text.ts";
import { numberFrom } from "./compare.ts";
import { dayIn } from "./dates.ts";
import { currencyIn } from "./numbers.ts";
import { valueName } from "./order-fields.ts";
import type { Flaw } from "./problems.ts";
import type { Origin, StepContext, TypeAt } from "./step.ts";
import { unclearValue, variablesOf } from "./variables.ts";

/** What a step compares or calculates with. A setting gives it as fixed text, as `today`, or as one `{{ variable }}`. */
export interface Operand {
  /** The variable's path, or the fixed text. */
  name: string;
  value: unknown;
  origin: Origin;
  currency?: string | undefined;
  /** Why the value is not known, where there is more to say than that it is missing. */
  unclear?: Problem | undefined;
}

export type Setting = string | number;

/** The path in a setting that is one `{{ variable }}`. */
export function pathIn(setting: Setting): string | undefined {
  return /^\s*\{\{\s*([^\s{}|]+)\s*\}\}\s*$/.exec(String(setting))?.[1];
}

export const isToday = (setting: Setting) => /^\s*(?:today|dnes)\s*$/i.test(String(setting));

export function operandOf(setting: Setting, context: StepContext): Operand {
  const path = pathIn(setting);
  if (path) return operandAt(path, context);
  const value = isToday(setting) ? todayIn(context) : setting;
  return { name: String(setting), value, origin: "template", currency: currencyIn(value) };
}

export function operandAt(path: string, context: StepContext): Operand {
  const [name = "", ...fields] = path.split(".");
  const variables = variablesOf(context);
  const variable = Object.hasOwn(variables, name) ? variables[name] : undefined;
  const value = valueAt(variable?.value, fields);
  // A shop gives an order's currency once, beside its amounts.
  const currency = variable?.currency ?? currencyIn(value) ?? currencyIn(valueAt(variable?.value, ["currency"]));
  const unclear = unclearValue(context, [name, ...fields]);
  return { name: path, value, origin: variable?.origin ?? "template", currency, unclear };
}

/** One field of each of a list's rows, or with no `column` the items themselves. */
export function itemsOf(list: Operand, column = ""): Operand[] | Problem {
  // Servers give null for a list with nothing in it.
  if (list.value === null) return [];
  if (!Array.isArray(list.value)) return unreadable(list, phrase("a list"));
  return list.value.map((item) => {
    const value = valueAt(item, column ? column.split(".") : []);
    return {
      ...list,
      name: column ? `${list.name}.${column}` : list.name,
      value,
      currency: currencyIn(value) ?? currencyIn(valueAt(item, ["currency"])) ?? list.currency,
    };
  });
}

export const todayIn = ({ mailbox, now }: StepContext): Day => localClock(mailbox.timeZone, now).day;

export const isBlank = (value: unknown) => (typeof value === "string" ? value.trim() === "" : value == null);

export const isProblem = (read: unknown): read is Problem =>
  typeof read === "object" && read !== null && "remedy" in read;

export function dayOf(operand: Operand, { mailbox }: StepContext): Day | Problem {
  return dayIn(operand.value, mailbox.timeZone) ?? unreadable(operand, phrase("a date"));
}

export function numberOf(operand: Operand): number | Problem {
  return numberFrom(operand.value) ?? unreadable(operand, phrase("a number"));
}

export function unreadable({ name, value, unclear }: Operand, wanted: Phrase): Problem {
  if (unclear) return unclear;
  if (isBlank(value)) return valueLacking(name);
  const found = clip(typeof value === "object" ? JSON.stringify(value) : String(value), 60);
  return {
    code: "value-unreadable",
    message: `${valueName(name).en} is "${found}", which is not clearly ${wanted.en}.`,
    remedy: "Settle this mail yourself. Write numbers as 1234.5 and dates as 2026-03-12.",
    values: { name, found, wanted: wanted.en },
    phrases: { name: valueName(name), wanted },
  };
}

export function valueLacking(name: string): Problem {
  return {
    code: "value-lacking",
    message: `The step needs ${valueName(name).en}, and this mail has no value for it.`,
    remedy: 'Settle this mail yourself. If the value may be empty, give that its own branch first, with "is absent".',
    values: { name },
    phrases: { name: valueName(name) },
    lacksData: true,
  };
}

export function mixedCurrencies(operands: Operand[]): Problem | undefined {
  const currencies = [...new Set(operands.flatMap(({ currency }) => currency ?? []))].join(", ");
  if (!currencies.includes(",")) return undefined;
  return {
    code: "mixed-currencies",
    message: `The amounts are in different currencies: ${currencies}.`,
    remedy: "Settle this mail yourself.",
    values: { currencies },
  };
}

export function describeOperand(setting: Setting): Phrase {
  const path = pathIn(setting);
  if (path) return valueName(path);
  return isToday(setting) ? phrase("today") : asTyped(String(setting));
}

export const pathsIn = (...settings: Setting[]) =>
  settings.flatMap((setting) => pathIn(setting) ?? []).map((path) => path.split("."));

/** What an operand has to be. `days` is a whole number. */
export type Wanted = "date" | "days" | "number" | "list";

const FLAWS_BY_WANT = {
  date: { fixed: "needs-date", variable: "holds-no-date" },
  days: { fixed: "needs-days", variable: "holds-no-number" },
  number: { fixed: "needs-number", variable: "holds-no-number" },
  list: { fixed: "needs-list", variable: "holds-no-list" },
} as const;

/** Ten years. It bounds the walk through the calendar. */
const MOST_DAYS = 3660;

export const isDays = (count: number | undefined) => Number.isInteger(count) && Math.abs(count ?? 0) <= MOST_DAYS;

/** Why the setting can never be what is wanted, as far as that is known before any mail comes. */
export function operandFlaw(setting: Setting, wanted: Wanted, typeAt: TypeAt): Omit<Flaw, "path"> | undefined {
  const path = pathIn(setting);
  if (path) return variableFlaw(path, wanted, typeAt);
  const fits = {
    date: isToday(setting) || dayIn(setting, "UTC") !== undefined,
    days: isDays(numberFrom(setting)),
    number: numberFrom(setting) !== undefined,
    list: false,
  };
  return fits[wanted] ? undefined : { code: FLAWS_BY_WANT[wanted].fixed, values: { value: String(setting) } };
}

export function variableFlaw(path: string, wanted: Wanted, typeAt: TypeAt): Omit<Flaw, "path"> | undefined {
  const type = typeAt(path);
  // Text may hold a date or a number, and a server's number may be a Unix time.
  const fits =
    wanted === "list" ? ["list"] : wanted === "date" ? ["date", "text", "number"] : ["number", "money", "text"];
  if (type === undefined || fits.includes(type)) return undefined;
  return { code: FLAWS_BY_WANT[wanted].variable, values: { name: path } };
}
