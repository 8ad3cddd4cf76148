import { use } from "react";
import { type Catalogue, catalogueOf, type Locale } from "#platform/base/languages.ts";

const ENGLISH: Catalogue = {};
const loading: Partial<Record<Locale, Promise<Catalogue>>> = {};

/** Each catalogue is a chunk of its own, which only its readers fetch. A page in English is of more use than none. */
export function useCatalogue(locale: Locale): Catalogue {
  if (locale === "en") return ENGLISH;
  loading[locale] ??= catalogueOf(locale).catch(() => ENGLISH);
  return use(loading[locale]);
}
