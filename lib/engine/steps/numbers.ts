const GAP = "[ \\u00a0\\u202f']";
const CURRENCIES = {
  CZK: "Kč|Kc|CZK|korun[ay]?",
  EUR: "EUR|euros|eur[oa]?|€",
  GBP: "GBP|pounds?|£",
  PLN: "PLN|zł",
  ...Object.fromEntries("CHF CNY DKK HUF JPY NOK NZD SEK UAH".split(" ").map((code) => [code, code])),
  CAD: "CAD|CA\\$",
  AUD: "AUD|A\\$",
  USD: "USD|US\\$|dollars?|\\$",
};
export const CURRENCY = `(?:${Object.values(CURRENCIES).join("|")})`;
export const DIGITS = `(?:\\d{1,3}(?:(?:${GAP}|[.,])\\d{3}(?!\\d)){1,4}|\\d{1,15})(?:[.,]\\d{1,6})?`;
export const NO_CENTS = "(?:[.,][-–]{1,2})";
const ALONE = "(?<![\\p{L}\\d]|\\d[.,/-])";

/** These hold no nested or unbounded repetition, so no mail can make them slow. */
export const AMOUNT = new RegExp(
  `${ALONE}(?:[-−]?${DIGITS}(?:${NO_CENTS}?\\s?${CURRENCY}(?![\\p{L}\\d])|${NO_CENTS})|${CURRENCY}\\s?${DIGITS}(?!\\d))`,
  "giu",
);
export const NUMBER = new RegExp(`${ALONE}[-−]?${DIGITS}(?![\\p{L}\\d]|[.,/-]\\d)`, "gu");

const MONEY_SIGNS = new RegExp(`${CURRENCY}(?!\\p{L})|${NO_CENTS}`, "giu");
const GAPS = new RegExp(`(?<=\\d)${GAP}(?=\\d{3}(?!\\d))`, "g");

/**
 * Reads a number as Czechs or the English type it: `1 299,90 Kč`, `1.299,-`, `$1,299.90`. A bare `1.299` could be
 * either, so it is undefined; money has no third decimal, which settles it there.
 */
export function parseNumber(text: string, isMoney = false): number | undefined {
  if (text.length > 60) return undefined;
  const bare = text.replace(MONEY_SIGNS, "");
  const [, sign, digits = ""] = /^([-−+])?\s?(\d(?:[\d.,]*\d)?)$/.exec(bare.trim().replace(GAPS, "")) ?? [];
  const couldBeEither = /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits);
  if (couldBeEither && !isMoney && bare === text) return undefined;
  const grouped = /^([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(digits);
  const plain = grouped ? `${grouped[1]?.replace(/[.,]/g, "")}.${grouped[3] ?? 0}` : digits.replace(",", ".");
  if (!/^\d+(?:\.\d+)?$/.test(plain)) return undefined;
  return sign && sign !== "+" ? -Number(plain) : Number(plain);
}

const SIGNS = Object.entries(CURRENCIES).map(([code, signs]) => ({
  code,
  sign: new RegExp(`(?<!\\p{L})(?:${signs})(?!\\p{L})`, "iu"),
}));

/** The ISO code of the currency that a text names. A bare `$` is the US dollar. */
export function currencyIn(value: unknown): string | undefined {
  return typeof value === "string" ? SIGNS.find(({ sign }) => sign.test(value))?.code : undefined;
}
