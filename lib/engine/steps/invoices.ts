import { type Lines, textOfLines } from "./cells.ts";
import { DATE, parseDate } from "./dates.ts";
import { type Label, type Leading, labelOf, valuesBy } from "./labelled.ts";
import { AMOUNT, CURRENCY, DIGITS, NO_CENTS, parseNumber } from "./numbers.ts";

/** After these words an amount or a date is another one than the label alone would name. */
const plainly = (words: string) =>
  labelOf(`(?<!(?:vat|tax|dph|dan|previous|past|net|sub|zaloha|zalohy|minimum|po|zaklad) (?:\\p{L}+ )?)(?:${words})`);

/** Each list runs from the surest label to the vaguest. The first that is found decides. */
const AMOUNT_DUE = [
  plainly("zbyva (?:k )?(?:uhradit|uhrade|zaplatit|doplatit)|k doplaceni|doplatek|balance due|remaining balance"),
  labelOf(
    "(?<!(?:^|[^\\p{L}])(?<!(?:vcetne|vc|s|incl|including) )(?:vat|tax|dph|previous|past|minimum) (?:amount |total )?)" +
      "(?:k (?:uhrade|platbe|zaplaceni)(?: celkem)?|(?:amount|total) (?:due|payable|to pay)|please pay|uhradte(?: castku)?)",
  ),
  plainly(
    "(?:celkem|celkova (?:castka|cena)) (?:s|vcetne|vc) dph|celkova castka|fakturovana castka|grand total|invoice total|" +
      "total (?:incl|inc|including|with) (?:vat|tax)",
  ),
];
const BARE_TOTAL: Label = {
  ...labelOf("^(?:(?:cena |castka )?celkem|total(?: amount)?|castka|amount)"),
  besideOnly: true,
};

const DUE_DATE = [
  plainly(
    "(?:datum|termin|den) splatnosti|splatnost(?:i)?(?: faktury)?|splatn[aoe]|due date|date due|payment due(?: date)?",
  ),
  labelOf("(?:uhradte|zaplatte|uhradit|zaplatit) do|(?:pay|payable) (?:by|before)|(?<!past )due"),
];

const INVOICE_NUMBER = [
  labelOf("cislo (?:faktury|dokladu)|(?:faktura|danovy doklad) (?:c|cislo)|invoice (?:no|nr|number|id)|invoice\\s?#"),
  { ...labelOf("^(?:faktura(?: danovy doklad)?|danovy doklad|(?:tax )?invoice)"), besideOnly: true as const },
];

const PAYMENT_REFERENCE = [
  labelOf("(?:variabilni|var) symbol(?:em)?|variable symbol|payment reference"),
  labelOf("vs"),
];

const SIGN = "[-−]?";
const MONEY = new RegExp(
  `^${SIGN}(?:${CURRENCY}:?\\s{0,2})?${SIGN}${DIGITS}${NO_CENTS}?(?:\\s{0,2}${CURRENCY}(?!\\p{L}|\\s?\\d))?`,
  "iu",
);
const LEADING_DATE = new RegExp(`^(?:\\p{L}{3,9},? )??(${DATE.source})`, "iu");

export const leadingDate: Leading = (text) => LEADING_DATE.exec(text)?.[1];

export const leadingAmount: Leading = (text) => {
  const [amount] = MONEY.exec(text) ?? [];
  if (!amount || leadingDate(text)) return undefined;
  const rest = text.slice(amount.length);
  const isBareCount = /^\d+$/.test(amount) && /^ ?\p{L}/u.test(rest);
  // More amounts on the line make it a row of a table, such as the net amount, the tax and their sum.
  const goesOn = /^(?:[.,/-]?\d|\s?%|\s?CR\b|\s+[-−€$£]?\d)/u.test(rest);
  return isBareCount || goesOn ? undefined : amount.replace(/[:\s]+/g, " ");
};

export const leadingCode: Leading = (text) =>
  leadingDate(text) && !/^\d{4}[-/]\d\d?[-/]\d{3}/.test(text)
    ? undefined
    : /^#?\s?((?=[\p{L}/-]{0,12}\d)[\p{L}\d][\p{L}\d/-]{0,39}(?: \d{3,4}(?![\d.,]))*)(?![.,]\d)/u.exec(text)?.[1];

function byFirstFound(labels: Label[], lines: Lines, leading: Leading): string[] {
  for (const label of labels) {
    const values = valuesBy(label, lines, leading);
    if (values.length > 0) return values;
  }
  return [];
}

export function amountsDue(lines: Lines): string[] {
  const labelled = byFirstFound(AMOUNT_DUE, lines, leadingAmount);
  if (labelled.length > 0) return labelled;
  // A bare "Total" may be the one before tax, so it counts only if no amount is larger.
  const text = textOfLines(lines).replace(DATE, "");
  const largest = [...(text.match(AMOUNT) ?? []), ...(text.match(WITH_CENTS) ?? [])].reduce(
    (most, amount) => Math.max(most, parseNumber(amount, true) ?? 0),
    0,
  );
  const totals = valuesBy(BARE_TOTAL, lines, leadingAmount);
  return totals.some((total) => (parseNumber(total, true) ?? 0) >= largest) ? totals : [];
}

const WITH_CENTS = new RegExp(`(?<![\\d.,])${DIGITS}(?<=[.,]\\d\\d)(?![\\d.,])`, "g");

export const dueDates = (lines: Lines) => byFirstFound(DUE_DATE, lines, leadingDate);
export const invoiceNumbers = (lines: Lines) => byFirstFound(INVOICE_NUMBER, lines, leadingCode);
export const paymentReferences = (lines: Lines) => byFirstFound(PAYMENT_REFERENCE, lines, leadingCode);

/** A text that has `25/12/2026` in it means the first of February by `01/02/2027`. */
export function dateOrderIn(text: string): "day" | "month" | undefined {
  const clear = (text.match(DATE) ?? []).filter((date) => /^\d\d?[/-]\d/.test(date) && parseDate(date));
  const orders = clear
    .map((date) => date.split(/[/-]/).map(Number))
    .flatMap(([first = 0, second = 0]) => (first > 12 ? "day" : second > 12 ? "month" : []));
  return new Set(orders).size === 1 ? (orders[0] as "day" | "month") : undefined;
}
