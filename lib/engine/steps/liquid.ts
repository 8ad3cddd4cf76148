import { type Context, defaultOperators, type FilterImplOptions, filters, Liquid } from "liquidjs";
import { compareValues, numberFrom } from "./compare.ts";
import { dayIn, momentIn } from "./dates.ts";
import { groupedNumber, longDate, Money, moneyText, type Reader } from "./formats.ts";
import { currencyIn, parseNumber } from "./numbers.ts";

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

/** A key of the render's globals that no template can name. */
export const READER = Symbol("reader");

function readerOf({ globals }: Context, language?: unknown): Reader {
  const reader: Reader = Reflect.get(globals, READER) ?? { language: "en", timeZone: "UTC" };
  return language ? { ...reader, language: String(language) } : reader;
}

// A table's cells are text as people typed it. Liquid alone reads "1 299,90" as zero and "12. 3. 2026" as December.
function comparing(holds: (order: number) => boolean) {
  return (left: unknown, right: unknown, context: Context) =>
    left != null &&
    right != null &&
    holds(compareValues(left, right, readerOf(context).timeZone) ?? refuse(`${left} and ${right}`, "compared"));
}

const asNumber = (value: unknown) => numberFrom(value) ?? refuse(value, "read as a number");
const asDay = (value: unknown, { timeZone }: Reader) => dayIn(value, timeZone) ?? refuse(value, "read as a date");
const currencyOf = (value: unknown) => (value instanceof Money ? value.currency : currencyIn(value));

for (const name of "abs at_least at_most ceil divided_by floor minus modulo plus round times".split(" ")) {
  const filter = builtIn(name);
  liquid.registerFilter(name, function (value: unknown, ...others: unknown[]) {
    // The last two of a float's digits are noise: 0.1 + 0.2 is 0.3.
    const result = Number(filter.call(this, asNumber(value), ...others.map(asNumber)).toPrecision(15));
    const currency = currencyOf(value);
    return currency ? new Money(result, currency) : result;
  });
}

const dateFilter = builtIn("date");
liquid.registerFilter("date", function (value: unknown, format?: string, zone?: string) {
  const reader = readerOf(this.context);
  const moment = value === "now" || value === "today" ? Date.now() : momentIn(value);
  if (moment !== undefined) return dateFilter.call(this, new Date(moment), format, zone ?? reader.timeZone);
  if (typeof value !== "string") return dateFilter.call(this, value, format, zone);
  // A time with no offset is printed as it stands.
  const [, time = "00:00"] = /[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?$/.exec(value.trim()) ?? [];
  return dateFilter.call(this, `${asDay(value, reader)}T${time}Z`, format, zone);
});

/** These write a value as the text's language does. */
export const FORMAT_FILTER = /\|\s*(?:long_date|money|number)\b/;

liquid.registerFilter("long_date", function (value: unknown, language?: string) {
  const reader = readerOf(this.context, language);
  return longDate(asDay(value, reader), reader);
});

liquid.registerFilter("number", function (value: unknown, language?: string) {
  return groupedNumber(asNumber(value), readerOf(this.context, language));
});

liquid.registerFilter("money", function (value: unknown, given?: string, language?: string) {
  const code = given && (currencyIn(given) ?? /^[a-z]{3}$/i.exec(given)?.[0] ?? refuse(given, "read as a currency"));
  const amount = typeof value === "string" ? parseNumber(value, true) : numberFrom(value);
  // An amount that names its own currency is never relabelled.
  const currency = currencyOf(value) ?? code;
  return moneyText(amount ?? refuse(value, "read as an amount"), currency, readerOf(this.context, language));
});

function builtIn(name: string) {
  const filter: FilterImplOptions | undefined = filters[name];
  if (typeof filter !== "function") throw new Error(`Liquid has no filter "${name}"`);
  return filter;
}

function refuse(value: unknown, action: string): never {
  throw new Error(`"${value}" cannot be ${action}`);
}
