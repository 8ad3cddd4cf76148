import { isAddress } from "#engine/mail/address.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Lines } from "./cells.ts";
import { DATE, parseDate } from "./dates.ts";
import {
  amountsDue,
  dueDates,
  invoiceNumbers,
  leadingAmount,
  leadingCode,
  leadingDate,
  paymentReferences,
} from "./invoices.ts";
import type { Leading } from "./labelled.ts";
import { AMOUNT, NUMBER, parseNumber } from "./numbers.ts";
import { findOrderNumbers } from "./order-numbers.ts";

export interface ValueType {
  label: string;
  /** Whatever in the text looks like one, as it is written. `known` are values that the sender is known to have. */
  find(text: string, known?: string[]): string[];
  /** In place of `find`, for one that is told from its like by the words beside it. */
  findByLabel?(lines: Lines): string[];
  /** The one that a text begins with, where that is not just the first that `find` gives. */
  leading?: Leading;
  /** Its plain form, or undefined if it is not one after all. `order` is how the same text writes its dates. */
  read(written: string, near: number, order?: "day" | "month"): string | number | undefined;
  /** What later steps may do with it, if it is more than text. */
  is?: "date" | "money" | "number";
  /** The plain form is for comparing, so the written one is kept too. */
  keepsText?: true;
  /** It says what the mail is about, so two of them are two requests, and a model may not pick one. */
  namesRequest?: true;
  /** People also put it below their name. */
  inSignature?: true;
}

const all = (pattern: RegExp) => (text: string) => Array.from(text.matchAll(pattern), ([whole, part]) => part ?? whole);

const amount = {
  label: "Amount of money",
  find: all(AMOUNT),
  leading: leadingAmount,
  read: (written) => parseNumber(written, true),
  is: "money",
  keepsText: true,
} satisfies ValueType;

const date = {
  label: "Date",
  find: all(DATE),
  leading: leadingDate,
  read: parseDate,
  is: "date",
  keepsText: true,
} satisfies ValueType;

const code = { find: () => [], read: (written: string) => written.replace(/\s/g, "") || undefined };

export const VALUE_TYPES = {
  "order-number": {
    label: "Order number",
    find: findOrderNumbers,
    leading: leadingCode,
    namesRequest: true,
    inSignature: true,
    read: (written) => written.replace(/^#|\s/g, "").toUpperCase() || undefined,
  },
  amount,
  date,
  number: {
    label: "Number",
    find: all(NUMBER),
    read: (written) => parseNumber(written),
    is: "number",
    keepsText: true,
  },
  email: {
    label: "E-mail address",
    find: all(/(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g),
    read: (written) => (isAddress(written) ? written.toLowerCase() : undefined),
  },
  phone: {
    label: "Phone number",
    find: all(
      /(?<![\w+])(?:\+\d{1,3}(?:[ -]?\d){7,12}|\d{3} \d{3} \d{3}|(?<=(?:tel|mob|phone)[\p{L} .:]{0,12})\d{9,11})(?!\d)/giu,
    ),
    read: (written) => /^\+?\d{7,15}$/.exec(written.replace(/[\s()-]/g, ""))?.[0],
    inSignature: true,
  },
  text: {
    label: "Other text",
    find: (text, known = []) => known.filter((key) => /\d/.test(key) && key.length > 3 && standsIn(text, key)),
    leading: (text) => text.split("  ", 1)[0] || undefined,
    read: (written) => written || undefined,
  },
  "amount-due": { ...amount, label: "Amount to pay", findByLabel: amountsDue },
  "due-date": { ...date, label: "Due date", findByLabel: dueDates },
  "invoice-number": { ...code, label: "Invoice number", leading: leadingCode, findByLabel: invoiceNumbers },
  "payment-reference": { ...code, label: "Payment reference", leading: leadingCode, findByLabel: paymentReferences },
} satisfies Record<string, ValueType>;

export const LONGEST_VALUE = 500;

/** Whether a value that a model gave stands in what it was shown of the mails. */
export function standsInMail(mails: Mail[], written: string): boolean {
  const shown = mails.flatMap(({ subject, newText, signature = "", doubtful = "" }) => [
    subject,
    newText,
    signature,
    doubtful,
  ]);
  return standsIn(shown.join("\n").normalize(), written.normalize());
}

/** As a whole: 123 does not stand in "order 51234". */
export function standsIn(text: string, written: string): boolean {
  if (written === "" || written.length > LONGEST_VALUE || !text.includes(written)) return false;
  const literal = written.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "u").test(text);
}
