import type { Problem } from "#platform/base/errors.ts";
import { leavesOf, valueAt } from "#platform/base/json.ts";
import { wordsOf } from "#platform/base/text.ts";
import { numberFrom } from "./compare.ts";
import { timeToSortBy } from "./dates.ts";
import { comparable } from "./keys.ts";
import type { Row } from "./ports.ts";
import type { Variable, Variables } from "./step.ts";

/** They are stored with the run. */
const MOST_CANDIDATES = 20;

/** What a look-up keeps of its rows: the list, the newest, or what they agree on. */
export function variableOf(found: Row[], keep: "one" | "list", newestBy?: string): Variable | { handOver: Problem } {
  const times = new Map(found.map((row) => [row, newestBy && found.length > 1 ? timeIn(row, newestBy) : 0]));
  const timeOf = (row?: Row) => (row && times.get(row)) ?? Number.NaN;
  if (found.some((row) => Number.isNaN(timeOf(row)))) return { handOver: newestUnclear(newestBy ?? "") };
  const rows = found.toSorted((one, other) => timeOf(other) - timeOf(one));
  if (keep === "list") return { value: rows, origin: "lookup" };

  // Of rows that are equally new, such as an order's lines, only what they agree on is known.
  const [first = {}, ...others] = rows.filter((row) => timeOf(row) === timeOf(rows[0]));
  const agree = (name: string) => others.every((row) => JSON.stringify(row[name]) === JSON.stringify(first[name]));
  const unclear = [...new Set([first, ...others].flatMap(Object.keys))].filter((name) => !agree(name));
  return {
    value: Object.fromEntries(Object.entries(first).filter(([name]) => !unclear.includes(name))),
    origin: "lookup",
    ...(unclear.length > 0 && { unclear }),
    ...(rows.length > 1 && { candidates: rows.slice(0, MOST_CANDIDATES) }),
  };
}

/** For a step that hands its mail over, so that a person can pick among these rows. */
export function undecided(rows: Row[]): Variable {
  return { value: {}, origin: "lookup", candidates: rows.slice(0, MOST_CANDIDATES) };
}

/** The rows that a step found and that a person may pick among. */
export function choiceIn(set: Variables = {}) {
  for (const [name, variable] of Object.entries(set))
    if (variable.candidates) return { name, variable, rows: variable.candidates };
  return undefined;
}

/** The variable with that one of its candidates, and vouching for no other's keys. */
export function withRow({ unclear: _unclear, confirms, ...variable }: Variable, row: Row): Variable {
  const own = leavesOf(row).map(([, value]) => comparable(String(value)));
  return { ...variable, value: row, confirms: confirms?.filter((key) => own.includes(key)) };
}

/** Whether all that the variable has told later steps is true of this row. */
export function agreesWith({ value }: Variable, row: Row): boolean {
  return Object.entries(value).every(([name, known]) => JSON.stringify(row[name]) === JSON.stringify(known));
}

/** A date with or without its time of day, or a number that grows. A table's column may be named by its title. */
function timeIn(row: Row, field: string): number | undefined {
  const value = valueAt(row, field.split(".")) ?? valueAt(row, [wordsOf(field).join("_")]);
  if (typeof value !== "string") return typeof value === "number" ? value : undefined;
  return timeToSortBy(value) ?? numberFrom(value);
}

function newestUnclear(field: string): Problem {
  return {
    code: "newest-unclear",
    message: `The look-up found several rows, and not all have a date or a number in ${field} to tell the newest by.`,
    remedy: "Pick the one that is meant, or write the reply yourself.",
    values: { field },
    lacksData: true,
  };
}
