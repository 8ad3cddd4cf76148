import { isAddress } from "../mail/address.ts";
import { DATE, parseDate } from "./dates.ts";
import { AMOUNT, NUMBER, parseNumber } from "./numbers.ts";
import type { Phrase } from "./step.ts";

export interface ValueType {
  label: Phrase;
  /** Whatever in the text looks like one, as it is written. */
  find(text: string): string[];
  /** Its plain form, or undefined if it is not one after all. */
  read(written: string, near: number): string | number | undefined;
  /** The plain form is for comparing, so the written one is kept too. */
  keepsText?: true;
}

const all = (pattern: RegExp) => (text: string) => Array.from(text.matchAll(pattern), ([whole, part]) => part ?? whole);

const ORDER_WORD = "(?:objedn[aá]v\\p{L}{1,5}|zak[aá]z\\p{L}{1,4}|orders?|obj\\.|obj(?=[\\s:#]))";
const FILLER =
  '(?:[\\s:#("„“*–-]|s\\s|pod\\s|m[aá]\\s|[cč][ií]sl\\p{L}{1,2}|[cč][ií]?s?\\.|č|number|num\\.?|n[or]\\.?|id|je\\s|is\\s)';
const CODE = "(?:[a-z]{1,5}[-/]?)?\\d[a-z\\d]{0,24}(?:[-/][a-z\\d]{1,12}){0,4}";
/** Long numbers are often typed in groups. */
const GROUPS = "(?:(?<=\\d) \\d{3,6}(?![\\p{L}\\d]|[.,/]\\d)){0,3}";
const NOT_A_CODE =
  "(?![\\p{L}\\d@]|[.,/-]\\d|,-|(?: \\d{3})?\\s?(?:K[cč]|CZK|EUR|USD|ks|pcs|pieces|kus[uůy]?|[€$£%])(?!\\p{L}))";
const AN_ORDER = `(${CODE}${GROUPS})${NOT_A_CODE}`;
const MORE_ORDERS = `(?:\\s?(?:,|a|and|&)\\s${FILLER}{0,4}${AN_ORDER})?`;

/** From the surest sign to the weakest; the first that finds something decides. */
const ORDER_SIGNS = [
  new RegExp(`(?<!\\p{L})${ORDER_WORD}${FILLER}{0,10}?${AN_ORDER}${MORE_ORDERS}`, "giu"),
  new RegExp(`(?<![\\p{L}\\d])((?:OBJ|ORD)[-/]?${CODE})${NOT_A_CODE}`, "giu"),
  new RegExp(`#${AN_ORDER}`, "giu"),
  new RegExp(`^[^\\n]*\\n(${CODE})[.!]?$`, "giu"),
];

function findOrderNumbers(text: string): string[] {
  for (const sign of ORDER_SIGNS) {
    const found = [...text.matchAll(sign)].flatMap(([, ...codes]) => codes.filter(isOrderNumber));
    if (found.length > 0) return found;
  }
  return [];
}

function isOrderNumber(code: string | undefined): code is string {
  return (
    code !== undefined && /(?:\d\D*){3}/.test(code) && !/^\d{1,2}[/-]\d{1,2}[/-]\d{4}$|^\d{4}-\d\d-\d\d$/.test(code)
  );
}

export const VALUE_TYPES = {
  "order-number": {
    label: { en: "Order number", cs: "Číslo objednávky" },
    find: findOrderNumbers,
    read: (written) => written.replace(/^#|\s/g, "").toUpperCase() || undefined,
  },
  amount: {
    label: { en: "Amount of money", cs: "Částka" },
    find: all(AMOUNT),
    read: (written) => parseNumber(written, true),
    keepsText: true,
  },
  date: { label: { en: "Date", cs: "Datum" }, find: all(DATE), read: parseDate, keepsText: true },
  number: {
    label: { en: "Number", cs: "Číslo" },
    find: all(NUMBER),
    read: (written) => parseNumber(written),
    keepsText: true,
  },
  email: {
    label: { en: "E-mail address", cs: "E-mailová adresa" },
    find: all(/(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g),
    read: (written) => (isAddress(written) ? written.toLowerCase() : undefined),
  },
  phone: {
    label: { en: "Phone number", cs: "Telefonní číslo" },
    find: all(
      /(?<![\w+])(?:\+\d{1,3}(?:[ -]?\d){7,12}|\d{3} \d{3} \d{3}|(?<=(?:tel|mob|phone)[\p{L} .:]{0,12})\d{9,11})(?!\d)/giu,
    ),
    read: (written) => /^\+?\d{7,15}$/.exec(written.replace(/[\s()-]/g, ""))?.[0],
  },
  text: { label: { en: "Other text", cs: "Jiný text" }, find: () => [], read: (written) => written || undefined },
} satisfies Record<string, ValueType>;
