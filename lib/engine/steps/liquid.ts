import { defaultOperators, type FilterImplOptions, filters, Liquid } from "liquidjs";
import { compareValues, numberFrom } from "./compare.ts";
import { parseDate } from "./dates.ts";

/** `templates` is empty so that `include` and `render` can read no file. */
export const liquid = new Liquid({
  templates: {},
  strictFilters: true,
  strictVariables: true,
  lenientIf: true,
  ownPropertyOnly: true,
  parseLimit: 100_000,
  renderLimit: 500,
  memoryLimit: 5_000_000,
  timezoneOffset: 0,
  operators: {
    ...defaultOperators,
    ">": comparing((order) => order > 0),
    "<": comparing((order) => order < 0),
    ">=": comparing((order) => order >= 0),
    "<=": comparing((order) => order <= 0),
  },
});

// A table's cells are text as people typed it. Liquid alone reads "1 299,90" as zero and "12. 3. 2026" as December.
function comparing(holds: (order: number) => boolean) {
  return (left: unknown, right: unknown) =>
    left != null && right != null && holds(compareValues(left, right) ?? refuse(`${left} and ${right}`, "compared"));
}

const asNumber = (value: unknown) => numberFrom(value) ?? refuse(value, "read as a number");

for (const name of "abs at_least at_most ceil divided_by floor minus modulo plus round times".split(" "))
  readingFirst(name, (values) => values.map(asNumber));

readingFirst("date", ([value, ...rest]) => {
  const liquidReadsIt = typeof value !== "string" || /^(?:now|today|\d{4}-\d\d-\d\dT.*)$/.test(value);
  return [liquidReadsIt ? value : (parseDate(value) ?? refuse(value, "read as a date")), ...rest];
});

function readingFirst(name: string, read: (values: unknown[]) => unknown[]): void {
  const filter: FilterImplOptions | undefined = filters[name];
  if (typeof filter !== "function") throw new Error(`Liquid has no filter "${name}"`);
  liquid.registerFilter(name, function (...values: unknown[]) {
    const [value, ...rest] = read(values);
    return filter.call(this, value, ...rest);
  });
}

function refuse(value: unknown, action: string): never {
  throw new Error(`"${value}" cannot be ${action}`);
}
