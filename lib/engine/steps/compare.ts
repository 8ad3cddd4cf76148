import { parseDate } from "./dates.ts";
import { parseNumber } from "./numbers.ts";

/** Below, at or above zero, for two numbers or two dates however they are written. Undefined for anything else. */
export function compareValues(left: unknown, right: unknown): number | undefined {
  const [a, b] = [left, right].map(numberFrom);
  if (a !== undefined && b !== undefined) return a - b;
  const [from, to] = [left, right].map((value) => parseDate(String(value)));
  return from && to ? from.localeCompare(to) : undefined;
}

export function numberFrom(value: unknown): number | undefined {
  return typeof value === "number" ? value : parseNumber(String(value));
}
