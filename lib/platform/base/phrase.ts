import { clip } from "./text.ts";

/**
 * Text with values in it, which a page can say in another language. Text with none is a plain string, and its English
 * is its key among a catalogue's `phrases`.
 */
export interface Phrase {
  en: string;
  /** Its key in a catalogue. With neither this nor `parts`, it reads the same in every language. */
  key?: string;
  values?: Record<string, string | number | Phrase>;
  parts?: Phrase[];
  longest?: number;
}

/** Puts a plain English text into the reader's language. */
export type Say = (english: string) => string;

/** Write `text` as a literal, with `{name}` for each value. */
export function phrase(text: string | Phrase, values?: Record<string, string | Phrase>): Phrase {
  if (typeof text !== "string") return text;
  const fill = (_slot: string, name: string) => {
    const value = values?.[name] ?? "";
    return typeof value === "string" ? value : value.en;
  };
  return values ? { en: text.replace(/\{(\w+)\}/g, fill), key: text, values } : { en: text, key: text };
}

/** The user's own words, which are never translated. */
export function asTyped(text: string): Phrase {
  return { en: text };
}

export function joined(phrases: Phrase[], separator: string | Phrase, longest?: number): Phrase {
  const joint = typeof separator === "string" ? asTyped(separator) : separator;
  const parts = phrases.flatMap((one, position) => (position > 0 ? [joint, one] : one));
  return { en: clip(parts.map(({ en }) => en).join(""), longest ?? Infinity), parts, longest };
}
