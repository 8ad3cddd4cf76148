import type { Say } from "./phrase.ts";

/** Each language of the interface, in its own words. English is in the source; the rest are in messages/. */
export const LANGUAGES = {
  en: "English",
  cs: "Čeština",
};

export type Locale = keyof typeof LANGUAGES;
export const LOCALES = Object.keys(LANGUAGES) as Locale[];

export interface Texts {
  [key: string]: string | Texts;
}

export interface Messages<English> {
  /** Their place in a catalogue. */
  section: string;
  en: English;
}

/** The English of a feature's texts. A screen uses `messagesHook` instead. */
export const defineMessages = <const English extends Texts>(section: string, en: English) => ({ section, en });

/** A section for each set of messages, and three more. Whatever it lacks is shown in English. */
export type Catalogue = Texts & {
  /** By code: what happened, and on a second line what to do. */
  problems?: Record<string, string>;
  /** By code: what is wrong with one field. */
  issues?: Record<string, string>;
  /** By their English: the texts of step kinds, operations and schemas. */
  phrases?: Record<string, string>;
};

export function translated<English>({ section, en }: Messages<English>, catalogue: Catalogue): English {
  return over(en, catalogue[section]) as English;
}

function over(english: unknown, own: Texts[string] | undefined): unknown {
  if (typeof own !== "object") return own ?? english;
  return Object.fromEntries(Object.entries(english as Texts).map(([key, one]) => [key, over(one, own[key])]));
}

export async function catalogueOf(locale: Locale): Promise<Catalogue> {
  if (locale === "en") return {};
  return (await import(`../../../messages/${locale}.json`, { with: { type: "json" } })).default;
}

export function sayWith({ phrases = {} }: Catalogue): Say {
  return (english) => (Object.hasOwn(phrases, english) && phrases[english]) || english;
}
