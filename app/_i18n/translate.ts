import { createTranslator } from "next-intl";
import type { Problem } from "#platform/base/errors.ts";
import { type Issue, sentencesOf } from "#platform/base/issues.ts";
import { type Catalogue, type Locale, sayWith } from "#platform/base/languages.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import { clip } from "#platform/base/text.ts";

type Values = Record<string, string | number>;

/** Says in one language what the engine and the server put in English. Whatever the catalogue lacks stays English. */
export function translatorFor(locale: Locale, catalogue: Catalogue) {
  const say = sayWith(catalogue);

  function filled(text: string | undefined, values: Values | undefined, english: string): string {
    if (text === undefined) return english;
    const fallback = { onError() {}, getMessageFallback: () => english };
    return createTranslator({ locale, messages: { text }, ...fallback })("text", values ?? {});
  }

  function said(values: Phrase["values"] = {}): Values {
    const entries = Object.entries(values);
    return Object.fromEntries(entries.map(([name, one]) => [name, typeof one === "object" ? phrase(one) : one]));
  }

  function phrase(given: string | Phrase): string {
    if (typeof given === "string") return say(given);
    const { en, key, values, parts, longest = Infinity } = given;
    if (parts) return clip(parts.map(phrase).join(""), longest);
    return key ? filled(catalogue.phrases?.[key], said(values), en) : en;
  }

  function issue({ code, message, values }: Issue): string {
    if (code !== "own-words") return filled(catalogue.issues?.[code], values, message);
    const sentence = message.slice(0, -1);
    // What follows a colon may be quoted from the input.
    const known = say(sentence) === sentence ? sentence.replace(/: .*/s, "") : sentence;
    return say(known) + message.slice(known.length);
  }

  /**
   * Besides its values, a problem's text can give its issues as `{details}`.
   * The value `lead` is the code of a sentence that comes before its message.
   */
  function problem(given: Problem): Problem {
    const issues = given.issues?.map((one) => ({ ...one, message: issue(one) }));
    const details = issues && { details: sentencesOf(issues) };
    const values: Values = { ...given.values, ...said(given.phrases), ...details };
    const [lead] = catalogue.problems?.[values.lead ?? ""]?.split("\n") ?? [];
    const [own, remedy] = catalogue.problems?.[given.code]?.split("\n") ?? [];
    const english = given.code === "bad-input" && details ? details.details : given.message;
    const message = filled(lead && own ? `${lead} ${own}` : own, values, english);
    return { ...given, issues, message, remedy: filled(remedy, values, given.remedy) };
  }

  return { phrase, issue, problem };
}
