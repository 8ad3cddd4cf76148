import { fold } from "#platform/base/text.ts";
import { DATE, parseDate } from "./dates.ts";
import { AMOUNT, NUMBER, parseNumber } from "./numbers.ts";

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
const PERCENTAGE = /(?<![\d.,])\d{1,3}(?:[.,]\d{1,2})?\s?%/g;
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
  ["amount", PERCENTAGE],
  ["account", LONG_NUMBER],
];

export function factsIn(text: string): Fact[] {
  const facts = new Map<string, Fact>();
  let rest = text.normalize();
  for (const [kind, pattern] of PATTERNS) {
    rest = rest.replace(pattern, (found) => {
      const quote = kind === "link" ? withoutPunctuation(found) : found;
      facts.set(quote, { kind, quote });
      return "\n";
    });
  }
  return [...facts.values()];
}

/** The facts in a text that no source states, however either writes them: `1 299 Kč` is `1299.00`. */
export function unsupportedFacts(text: string, sources: string[], now: number): Fact[] {
  const facts = factsIn(text);
  // Results in JSON have their line breaks escaped.
  const all = sources.join("\n").replaceAll("\\n", "\n").normalize();
  const kinds = new Set(facts.map(({ kind }) => kind));
  const supports = new Map([...kinds].map((kind) => [kind, READERS[kind](all, now)]));
  return facts.filter(({ kind, quote }) => !supports.get(kind)?.(quote));
}

/** Each reads the sources once, and then tells whether they state a fact of its kind. */
const READERS: Record<Fact["kind"], (all: string, now: number) => (quote: string) => boolean> = {
  link(all) {
    const plain = (link: string) => link.toLowerCase().replace(/^https?:\/\/(www\.)?|^www\.|\/$/g, "");
    const links = matches(all, LINK).map((link) => plain(withoutPunctuation(link)));
    // A link or an address also vouches for its bare site.
    const sites = [
      ...links.map((link) => link.split("/")[0]),
      ...matches(fold(all), EMAIL).map((address) => address.split("@")[1]),
    ];
    const known = new Set([...links, ...sites]);
    return (quote) => known.has(plain(quote));
  },
  address(all) {
    const addresses = new Set(matches(fold(all), EMAIL));
    const letters = bare(all);
    return (quote) => (quote.includes("@") ? addresses.has(fold(quote)) : letters.includes(bare(quote)));
  },
  account(all) {
    // A telephone number may come with or without its country code.
    const forms = (number: string) => [bare(number), bare(number).replace(/^(420|421)(?=\d{9}$)/, "")];
    const known = new Set(matches(all, IBAN, BANK_ACCOUNT, LONG_NUMBER, /\d{8,}/g).flatMap(forms));
    return (quote) => forms(quote).some((form) => known.has(form));
  },
  date(all, now) {
    const written = [...new Set(matches(all, DATE))];
    const days = written.flatMap((date) => parseDate(date, now) ?? []);
    const known = new Set([...written.map(fold), ...days, ...days.map((day) => day.slice(4))]);
    // A date without its year matches that day of any year.
    return (quote) => known.has(fold(quote)) || known.has(parseDate(quote) ?? parseDate(quote, now)?.slice(4) ?? "");
  },
  amount(all) {
    const sumOf = (amount: string) => Math.abs(parseNumber(amount.replace("%", ""), true) ?? Number.NaN);
    const unitOf = (amount: string) => UNITS.findIndex((unit) => unit.test(amount));
    // Tables and tools give prices as bare numbers, which stand for any currency.
    const numbers = matches(all.replace(DATE, " ").replace(AMOUNT, " ").replace(PERCENTAGE, " "), NUMBER);
    const stated = [...matches(all, AMOUNT, PERCENTAGE), ...numbers];
    const units = Map.groupBy([...new Set(stated)], sumOf);
    return (quote) =>
      units.get(sumOf(quote))?.some((amount) => unitOf(quote) < 0 || [-1, unitOf(quote)].includes(unitOf(amount))) ??
      false;
  },
};

const UNITS = [/k[čc]|czk|korun/i, /eur|€/i, /usd|dollar|\$/i, /gbp|pound|£/i, /pln|zł/i, /%/];

const matches = (text: string, ...patterns: RegExp[]) =>
  patterns.flatMap((pattern): string[] => text.match(pattern) ?? []);
const bare = (text: string) => fold(text).replace(/[^\p{L}\d]/gu, "");
const withoutPunctuation = (link: string) => link.replace(/[.,;:!?)\]]{1,5}$/, "");
