import { dateToSerial, format, getFormatDateInfo, getFormatFromId, isValidFormat } from "numfmt";
import type { Workbook } from "./xlsx-parts.ts";

/** Excel shows these two in each computer's own way, so they take the one form that no reader can mistake. */
const SHORT_DATES: Record<number, string> = { 14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm" };
const DAYS_FROM_1900_TO_1904 = 1462;

/** Returns how to turn what a cell stores into what Excel shows. */
export function cellReader({ strings, formats, from1904 }: Workbook) {
  const styles = new Map<number, ReturnType<typeof styleOf>>();
  return (stored: string, type: string, styleId: number): string => {
    if (stored === "" || type === "e") return "";
    if (type === "b") return stored === "1" || stored === "true" ? "TRUE" : "FALSE";
    if (type !== "n" && type !== "d") return unescaped(type === "s" ? (strings[Number(stored)] ?? "") : stored);
    const style = styles.get(styleId) ?? styleOf(formats[styleId] ?? 0);
    styles.set(styleId, style);
    if (type === "d") {
      const serial = dateToSerial(stored.match(/\d+/g)?.slice(0, 6).map(Number) ?? []);
      return style && /^\d{4}-/.test(stored)
        ? format(style.code, serial, style.options)
        : stored.replace(/T00:00.*/, "");
    }
    const number = Number(stored);
    if (!Number.isFinite(number)) return stored;
    // Excel keeps 15 digits, and stores 1299.9 as 1299.9000000000001. Only a narrow column makes it show fewer.
    if (!style) return String(Number(number.toPrecision(15)));
    return format(style.code, number + (from1904 && style.isDay ? DAYS_FROM_1900_TO_1904 : 0), style.options);
  };
}

/** Undefined for a number with no format of its own. */
function styleOf(given: string | number) {
  const code = typeof given === "string" ? given : (SHORT_DATES[given] ?? getFormatFromId(given));
  if (/^(?:general|@|)$/i.test(code) || !isValidFormat(code)) return undefined;
  const { year, month, day } = getFormatDateInfo(code);
  // The file does not say which separators its author saw, but crowns do.
  return { code, isDay: year || month || day, options: { locale: code.includes("Kč") ? "cs" : "en" } };
}

function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replaceAll("\0", "");
}
