import { toValue } from "liquidjs";
import { dayIn } from "./dates.ts";
import { parseNumber } from "./numbers.ts";

/** Below, at or above zero, for two numbers or two days however they are written. Undefined for anything else. */
export function compareValues(left: unknown, right: unknown, timeZone: string): number | undefined {
  const [a, b] = [left, right].map(numberFrom);
  if (a !== undefined && b !== undefined) return a - b;
  const [from, to] = [left, right].map((value) => dayIn(value, timeZone));
  return from && to ? from.localeCompare(to) : undefined;
}

export function numberFrom(given: unknown): number | undefined {
  const value = toValue(given);
  return typeof value === "string" ? parseNumber(value) : typeof value === "number" ? value : undefined;
}
