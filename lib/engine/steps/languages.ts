/** The languages that the editor offers. A flow file may name any ISO 639-1 code. */
export const LANGUAGES: Record<string, string> = {
  cs: "Czech",
  en: "English",
  sk: "Slovak",
  de: "German",
  pl: "Polish",
  uk: "Ukrainian",
  hu: "Hungarian",
  fr: "French",
  es: "Spanish",
  it: "Italian",
};
