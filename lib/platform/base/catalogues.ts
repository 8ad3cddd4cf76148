import { catalogueOf, LOCALES, type Messages, translated } from "./languages.ts";

const CATALOGUES = new Map(
  await Promise.all(LOCALES.map(async (one) => [one as string, await catalogueOf(one)] as const)),
);

/** For what the server writes itself, such as a notice. A language with no catalogue gets English. */
export function textsIn<English>(language: string, messages: Messages<English>): English {
  return translated(messages, CATALOGUES.get(language) ?? {});
}
