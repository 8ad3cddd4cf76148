import { z } from "zod";
import { quoting } from "#platform/base/issues.ts";
import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import { choiceOf, field } from "./form.ts";
import { LANGUAGES } from "./languages.ts";
import { patternFault } from "./pattern.ts";

const FIELDS = {
  sender: "the sender",
  domain: "the sender's domain",
  recipient: "a recipient",
  subject: "the subject",
  text: "the text",
  header: "the header",
  attachment: "an attachment",
  language: "the language",
  upset: "the sender is upset",
  urgent: "the sender is in a hurry",
  "several-requests": "it asks for several things",
  "follow-up": "they are writing back",
  "first-contact": "they write for the first time",
  authenticated: "the sender is verified",
  automated: "the mail is automated",
  "business-hours": "it is within business hours",
  variable: "the value",
};

const HEADINGS = { sender: "In the mail", upset: "What a Sort step found", "follow-up": "Circumstances" };

const DENIED: Partial<Record<keyof typeof FIELDS, string>> = {
  automated: "a person wrote the mail",
  authenticated: "the sender is not verified",
  "first-contact": "they have written before",
  "follow-up": "they are not writing back",
  upset: "the sender is not upset",
  urgent: "the sender is in no hurry",
  "several-requests": "it asks for one thing",
  "business-hours": "it is outside business hours",
};

/** Only a Sort step finds these out. */
export const FROM_SORTING = ["upset", "urgent", "several-requests"];

const COMPARING = {
  contains: "contains",
  "does-not-contain": "does not contain",
  is: "is",
  "is-not": "is not",
  "starts-with": "starts with",
  "ends-with": "ends with",
  matches: "matches the pattern",
  "more-than": "is more than",
  "less-than": "is less than",
};

const TESTS = {
  ...COMPARING,
  present: "is present",
  absent: "is absent",
  yes: "yes",
  no: "no",
};

function testsFor(name: string): string[] {
  if (name in DENIED) return ["yes", "no"];
  if (name === "language") return ["is", "is-not"];
  const canBeNumber = name === "variable" || name === "header";
  return [...Object.keys(COMPARING).filter((test) => canBeNumber || !test.endsWith("-than")), "present", "absent"];
}

export const condition = z
  .strictObject({
    field: field(choiceOf(FIELDS), { widget: "choice", label: "When", options: FIELDS, headings: HEADINGS }),
    header: field(z.string().optional(), {
      widget: "text",
      label: "Header",
      placeholder: "X-Priority",
      showIf: { key: "field", is: ["header"] },
    }),
    variable: field(z.string().optional(), {
      widget: "variable",
      label: "Value",
      showIf: { key: "field", is: ["variable"] },
    }),
    test: field(choiceOf(TESTS), {
      widget: "choice",
      label: "Test",
      options: TESTS,
      optionsBy: { key: "field", options: Object.fromEntries(Object.keys(FIELDS).map((key) => [key, testsFor(key)])) },
    }),
    value: field(z.union([z.string(), z.number()]).default(""), {
      widget: "text",
      label: "Compared with",
      help: "Letter case and accents do not matter, except that a pattern minds accents.",
      showIf: { key: "test", is: Object.keys(COMPARING) },
      options: LANGUAGES,
      choiceIf: { key: "field", is: ["language"] },
    }),
  })
  .superRefine((given, check) => {
    const fail = (key: string, message?: string) => check.addIssue({ code: "custom", path: [key], message });
    const allowed = testsFor(given.field);
    if (!allowed.includes(given.test))
      fail("test", quoting("This test does not suit that field. Use one of", allowed.join(", ")));
    if ((given.field === "header" || given.field === "variable") && !given[given.field]?.trim()) fail(given.field);
    if (given.test in COMPARING && String(given.value).trim() === "") fail("value");
    const fault = given.test === "matches" && patternFault(String(given.value));
    if (fault) fail("value", fault);
  });

export type Condition = z.output<typeof condition>;

export function describeCondition({ field: name, header = "", variable = "", test, value }: Condition): Phrase {
  if (test === "yes" || test === "no") return phrase((test === "no" && DENIED[name]) || FIELDS[name]);
  const subject = name === "variable" ? [asTyped(variable)] : [phrase(FIELDS[name])];
  if (name === "header") subject.push(asTyped(header));
  const named = name === "language" ? LANGUAGES[value] : undefined;
  const compared = named ? phrase(named) : phrase("“{text}”", { text: String(value) });
  return joined([...subject, phrase(TESTS[test]), ...(test in COMPARING ? [compared] : [])], " ");
}
