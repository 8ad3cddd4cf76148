import type { Phrase } from "./step.ts";

/** The languages that the editor offers. A flow file may name any ISO 639-1 code. */
export const LANGUAGES: Record<string, Phrase> = {
  cs: { en: "Czech", cs: "čeština" },
  en: { en: "English", cs: "angličtina" },
  sk: { en: "Slovak", cs: "slovenština" },
  de: { en: "German", cs: "němčina" },
  pl: { en: "Polish", cs: "polština" },
  uk: { en: "Ukrainian", cs: "ukrajinština" },
  hu: { en: "Hungarian", cs: "maďarština" },
  fr: { en: "French", cs: "francouzština" },
  es: { en: "Spanish", cs: "španělština" },
  it: { en: "Italian", cs: "italština" },
};
