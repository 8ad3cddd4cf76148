import { eld } from "eld/extrasmall";

/** The ISO 639-1 code, or null when unsure. */
export function languageOf(text: string): string | null {
  const result = eld.detect(text.slice(0, 1000));
  return result.isReliable() ? result.language : null;
}
