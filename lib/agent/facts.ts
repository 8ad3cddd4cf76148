import { fold } from "../base/text.ts";
import { DATE, parseDate } from "../steps/dates.ts";
import { AMOUNT, NUMBER, parseNumber } from "../steps/numbers.ts";

export interface Fact {
  kind: "link" | "address" | "account" | "date" | "amount";
  quote: string;
}

const ENDINGS = "com|org|net|info|biz|io|co|me|ly|app|dev|shop|store|online|xyz|eu|cz|sk|de|at|pl|uk|us|ru|example";
const EMAIL = /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,6}/gu;
const LINK = new RegExp(
  `(?:https?://|www\\.)[^\\s<>"'\\\\]{1,2000}|(?<![\\p{L}\\d@.-])(?:[\\p{L}\\d-]{1,63}\\.){1,5}(?:${ENDINGS}|\\p{L}{2,12}(?=/))(?![\\p{L}\\d])(?:/[^\\s<>"'\\\\]{0,2000})?`,
  "giu",
);
const IBAN = /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b/g;
const BANK_ACCOUNT = /(?<![\d/])(?:\d{1,6}-)?\d{5,10} ?\/ ?\d{4}(?!\d)/g;
/** Card, account, tracking and telephone numbers. */
const LONG_NUMBER = /(?<!\d)\d(?:[ -]?\d){7,30}/g;
const WORD = "\\p{Lu}[\\p{L}.]{1,25}";
const STREET = new RegExp(
  `\\b\\d{1,5}[A-Za-z]? (?:${WORD} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Square|Way|Place|Boulevard)\\b|${WORD}(?: \\p{L}{1,20})? \\d{1,4}(?:/\\d{1,3})?[a-z]?,\\s(?:\\d{3} ?\\d\\d ${WORD}|Praha|Brno|Ostrava|Plzeň)`,
  "gu",
);

/** Earlier patterns claim their text first, so that a date is not also read as a long number. */
const PATTERNS: [Fact["kind"], RegExp][] = [
  ["link", /https?:\/\/[^\s<>"'\\]{1,2000}/gi],
  ["address", EMAIL],
  ["link", LINK],
  ["account", IBAN],
  ["account", BANK_ACCOUNT],
  ["address", STREET],
  ["date", DATE],
  ["amount", AMOUNT],
  ["amount", /(?<![\d.,])\d{1,3}(?:[.,]\d{1,2})?\s?%/g],
  ["account", LONG_NUMBER],
];

export function factsIn(text: string): Fact[] {
  const facts = new Map<string, Fact>();
  let rest = text.normalize();
  for (const [kind, pattern] of PATTERNS) {
    rest = rest.replace(pattern, (found) => {
      const quote = kind === "link" ? found.replace(/[.,;:!?)\]]{1,5}$/, "") : found;
      facts.set(quote, { kind, quote });
      return "\n";
    });
  }
  return [...facts.values()];
}

/** The facts in a text that no source states, however either writes them: `1 299 Kč` is `1299.00`. */
export function unsupportedFacts(text: string, sources: string[], now: number): Fact[] {
  const facts = factsIn(text);
  if (facts.length === 0) return [];
  // Results in JSON have their line breaks escaped.
  const all = sources.join("\n").replaceAll("\\n", "\n").normalize();
  const found = (pattern: RegExp) => all.match(pattern) ?? [];
  const stated = factsIn(all);
  const statedAs = (kind: Fact["kind"]) => stated.flatMap((fact) => (fact.kind === kind ? fact.quote : []));
  const amountOf = (quote: string) => Math.abs(parseNumber(quote.replace("%", ""), true) ?? Number.NaN);
  const supports: Record<Fact["kind"], (quote: string) => boolean> = {
    link: (quote) => [...statedAs("link"), ...found(EMAIL).map(domainOf)].some((link) => covers(link, quote)),
    address: (quote) =>
      quote.includes("@")
        ? found(EMAIL).some((address) => fold(address) === fold(quote))
        : bare(all).includes(bare(quote)),
    account: (quote) =>
      [IBAN, BANK_ACCOUNT, LONG_NUMBER].flatMap(found).some((number) => bare(number).endsWith(bare(quote))) ||
      // A telephone number with its country code added.
      found(LONG_NUMBER).some(
        (number) => bare(number).length >= 9 && bare(quote).replace(/^\d{1,3}(?=\d{9}$)/, "") === bare(number),
      ),
    date: (quote) => found(DATE).some((date) => bare(date) === bare(quote) || sameDay(date, quote, now)),
    amount(quote) {
      const unit = unitOf(quote);
      const alike = statedAs("amount").filter((amount) => [undefined, unit].includes(unitOf(amount)) || !unit);
      // Tables and tools give prices as bare numbers.
      const numbers = all.replace(DATE, " ").replace(AMOUNT, " ").match(NUMBER) ?? [];
      return [...alike, ...numbers].some((amount) => amountOf(amount) === amountOf(quote));
    },
  };
  return facts.filter(({ kind, quote }) => !supports[kind](quote));
}

const UNITS = [/k[čc]|czk|korun/i, /eur|€/i, /usd|dollar|\$/i, /gbp|pound|£/i, /pln|zł/i, /%/];

const unitOf = (amount: string) => UNITS.find((unit) => unit.test(amount));
const bare = (text: string) => fold(text).replace(/[^\p{L}\d]/gu, "");
const domainOf = (address: string) => address.slice(address.indexOf("@") + 1);

/** A source's link also vouches for its bare site. */
function covers(stated: string, quoted: string): boolean {
  const plain = (link: string) => link.toLowerCase().replace(/^https?:\/\/(www\.)?|^www\.|\/$/g, "");
  return plain(stated) === plain(quoted) || plain(stated).split("/")[0] === plain(quoted);
}

function sameDay(stated: string, quoted: string, now: number): boolean {
  const day = parseDate(stated, now);
  // A date quoted without its year is read in the source's.
  return day !== undefined && day === parseDate(quoted, Date.parse(day));
}
