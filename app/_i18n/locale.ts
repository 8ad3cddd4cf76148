export const LOCALES = ["en", "cs"] as const;
export type Locale = (typeof LOCALES)[number];

export const LOCALE_NAMES: Record<Locale, string> = { en: "English", cs: "Čeština" };

/** The person's own choice, else the first of the browser's languages that we speak. */
export function chooseLocale(chosen: string | undefined, acceptLanguage: string): Locale {
  const wanted = [chosen, ...acceptLanguage.split(",").map((range) => range.trim().toLowerCase().split(/[-;]/)[0])];
  return wanted.flatMap((language) => LOCALES.filter((locale) => locale === language))[0] ?? "en";
}
