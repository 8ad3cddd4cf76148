import { LOCALES, type Locale } from "#platform/base/languages.ts";

/** The languages that a browser asks for, such as `en-GB`, best first. */
export function languagesIn(acceptLanguage: string): string[] {
  return acceptLanguage
    .split(",")
    .flatMap((range) => range.match(/^\s*([a-z]{2,3}(?:-[a-z]{2})?)(?:[-;]|\s*$)/i)?.[1] ?? []);
}

/** The person's own choice, else the first of the browser's languages that we speak. */
export function chooseLocale(chosen: string | undefined, languages: string[]): Locale {
  const wanted = [chosen, ...languages.map((language) => language.toLowerCase().split("-")[0])];
  return wanted.flatMap((language) => LOCALES.filter((locale) => locale === language))[0] ?? "en";
}

/** Dates and numbers follow the reader's country, so that London gets 17:00 and New York 5:00 PM. */
export function regionalForm(locale: Locale, languages: string[]): string {
  return languages.find((language) => language.startsWith(`${locale}-`)) ?? locale;
}
