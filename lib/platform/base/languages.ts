import type { Say } from "./phrase.ts";

/** Each language of the interface, in its own words. English is in the source; the rest are in messages/. */
export const LANGUAGES = {
  en: "English",
  cs: "Čeština",
};

export type Locale = keyof typeof LANGUAGES;
export const LOCALES = Object.keys(LANGUAGES) as Locale[];

export interface Messages {
  [key: string]: string | Messages;
}

/** Whatever it lacks is shown in English. */
export interface Catalogue {
  /** By the name that `defineMessages` is given. */
  screens?: Record<string, Messages>;
  /** By code: what happened, and on a second line what to do. */
  problems?: Record<string, string>;
  /** By code: what is wrong with one field. */
  issues?: Record<string, string>;
  /** By their English: the texts of step kinds, operations, schemas and notices. */
  phrases?: Record<string, string>;
}

export async function catalogueOf(locale: Locale): Promise<Catalogue> {
  if (locale === "en") return {};
  return (await import(`../../../messages/${locale}.json`, { with: { type: "json" } })).default;
}

export function sayWith({ phrases = {} }: Catalogue): Say {
  return (english) => (Object.hasOwn(phrases, english) && phrases[english]) || english;
}
