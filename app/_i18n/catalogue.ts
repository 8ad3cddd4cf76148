import { use } from "react";
import { preload } from "react-dom";
import { type Catalogue, catalogueOf, type Locale } from "#platform/base/languages.ts";

const ENGLISH: Catalogue = {};
const loading = new Map<Locale, Promise<Catalogue>>();

/** A catalogue is a static file that the browser keeps, and asks for as soon as it sees the page's head. */
export function useCatalogue(locale: Locale): Catalogue {
  if (locale === "en") return ENGLISH;
  const { pathname } = new URL(`../../messages/${locale}.json`, import.meta.url);
  if (!loading.has(locale))
    loading.set(locale, typeof window === "undefined" ? catalogueOf(locale) : download(pathname));
  if (typeof window === "undefined") preload(pathname, { as: "fetch", crossOrigin: "anonymous" });
  return use(loading.get(locale) as Promise<Catalogue>);
}

/** A page in English is of more use than none. */
function download(path: string): Promise<Catalogue> {
  return fetch(path)
    .then((response) => response.json())
    .catch(() => ENGLISH);
}
