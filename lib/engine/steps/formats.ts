import { Drop } from "liquidjs";
import type { Day } from "#engine/calendar/days.ts";

/** Whom a text is for. */
export interface Reader {
  language: string;
  timeZone: string;
}

/** In a template it is a plain number, which the `money` filter can ask for its currency. */
export class Money extends Drop {
  readonly #amount: number;
  readonly currency: string;

  constructor(amount: number, currency: string) {
    super();
    this.#amount = amount;
    this.currency = currency;
  }

  override valueOf = () => this.#amount;
  override toString = () => String(this.#amount);
  toJSON = () => this.#amount;
}

function localeOf({ language, timeZone }: Reader): string {
  return language !== "en" ? language : timeZone.startsWith("America/") ? "en-US" : "en-GB";
}

export function longDate(day: Day, reader: Reader): string {
  return new Date(day).toLocaleDateString(localeOf(reader), { dateStyle: "long", timeZone: "UTC" });
}

export function groupedNumber(number: number, reader: Reader): string {
  return number.toLocaleString(localeOf(reader), { maximumFractionDigits: 6 });
}

/** A whole amount has no decimals. With no currency it is the bare amount. */
export function moneyText(amount: number, currency: string | undefined, reader: Reader): string {
  const style = currency
    ? ({ style: "currency", currency } as const)
    : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return amount.toLocaleString(localeOf(reader), { ...style, trailingZeroDisplay: "stripIfInteger" });
}
