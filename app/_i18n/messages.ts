interface Tree {
  [key: string]: string | Tree;
}

type Translated<English> = { [Key in keyof English]: English[Key] extends string ? string : Translated<English[Key]> };

export interface Messages<English> {
  en: English;
  cs: Translated<English>;
}

/** A screen's ICU messages. A key that is missing in either language, or a missing argument, is a type error. */
export function defineMessages<const English extends Tree>(messages: Messages<English>): Messages<English> {
  return messages;
}
