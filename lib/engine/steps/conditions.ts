import { z } from "zod";
import { quoting } from "#platform/base/issues.ts";
import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import {
  AMOUNT_TESTS,
  BARE_TESTS,
  COMPARING,
  COUNT_TESTS,
  DATE_TESTS,
  LIST_TESTS,
  SPAN_TESTS,
  TESTS,
  TEXT_TESTS,
} from "./condition-tests.ts";
import { choiceOf, field } from "./form.ts";
import { LANGUAGES } from "./languages.ts";
import { describeOperand, isToday, pathIn } from "./operands.ts";
import { valueName } from "./order-fields.ts";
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
  holiday: "it is a holiday",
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
  holiday: "it is no holiday",
};

/** Only a Sort step finds these out. */
export const FROM_SORTING = ["upset", "urgent", "several-requests"];

/** Each may be compared with several at once. */
export const ADDRESS_FIELDS = ["sender", "domain", "recipient"];

const ROWS = { any: "Any row", all: "Every row" };

function testsFor(name: string): string[] {
  if (name in DENIED) return ["yes", "no"];
  if (name === "language") return ["is", "is-not"];
  if (name === "variable") return Object.keys(TESTS).filter((test) => test !== "yes" && test !== "no");
  const first = ADDRESS_FIELDS.includes(name) && { is: "", "is-not": "" };
  return Object.keys({ ...first, ...TEXT_TESTS, ...BARE_TESTS, ...(name === "header" && AMOUNT_TESTS) });
}

const withGeneral = (tests: object) => [...Object.keys(tests), "is", "is-not", ...Object.keys(BARE_TESTS)];
const TESTS_BY_TYPE = {
  date: withGeneral({ ...SPAN_TESTS, ...DATE_TESTS }),
  money: withGeneral(AMOUNT_TESTS),
};

const TEXT_HELP = phrase("Letter case and accents do not matter, except that a pattern minds accents.");
const testIn = (tests: object) => ({ key: "test", is: Object.keys(tests) });
const FOR_VARIABLE = { key: "field", is: ["variable"] };

export const condition = z
  .strictObject({
    field: field(choiceOf(FIELDS), {
      widget: "choice",
      label: "When",
      options: FIELDS,
      headings: HEADINGS,
      orValueIn: "variable",
    }),
    header: field(z.string().optional(), {
      widget: "text",
      label: "Header",
      placeholder: "X-Priority",
      showIf: { key: "field", is: ["header"] },
    }),
    variable: field(z.string().optional(), {
      widget: "variable",
      label: "Value",
      showIf: FOR_VARIABLE,
    }),
    rows: field(choiceOf(ROWS).optional(), {
      widget: "choice",
      label: "Look at",
      placeholder: phrase("The list as a whole").en,
      options: ROWS,
      ofList: "variable",
      showIf: FOR_VARIABLE,
    }),
    column: field(z.string().optional(), {
      widget: "list-field",
      label: "Field of each row",
      ofList: "variable",
      showIf: { key: "rows", is: Object.keys(ROWS) },
    }),
    test: field(choiceOf(TESTS), {
      widget: "choice",
      label: "Test",
      options: TESTS,
      headings: { "more-than": "Amounts", "within-last-days": "Dates", empty: "Lists" },
      optionsBy: {
        key: "field",
        options: Object.fromEntries(Object.keys(FIELDS).map((key) => [key, testsFor(key)])),
        notKept: Object.keys(BARE_TESTS),
      },
      optionsByType: { key: "variable", options: TESTS_BY_TYPE },
    }),
    value: field(z.union([z.string(), z.number()]).default(""), {
      widget: "operand",
      label: "Compared with",
      help: TEXT_HELP,
      showIf: testIn(COMPARING),
      variants: [
        { key: "field", is: Object.keys(FIELDS).filter((name) => name !== "variable"), widget: "text" },
        { key: "field", is: ADDRESS_FIELDS, help: phrase("Write one, or several with commas between them.") },
        { key: "test", is: ["matches"], widget: "text", help: TEXT_HELP },
        { ...testIn(AMOUNT_TESTS), help: phrase("Write a number or an amount, such as 1500 or 1 500 Kč.") },
        { ...testIn(DATE_TESTS), help: phrase("Write today or a date, or insert a value.") },
        {
          ...testIn(SPAN_TESTS),
          label: phrase("Days"),
          help: phrase("Whole days, counted from today in the mailbox's time zone."),
        },
        { ...testIn(COUNT_TESTS), label: phrase("Items"), help: phrase("Write a number.") },
      ],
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
    if (given.rows && given.test in LIST_TESTS)
      fail("test", phrase("This test is for the list as a whole, not for its rows.").en);
    if (given.column && !given.rows) fail("rows");
    const fault = given.test === "matches" && patternFault(String(given.value));
    if (fault) fail("value", fault);
  });

export type Condition = z.output<typeof condition>;

export function describeCondition(given: Condition): Phrase {
  const { field: name, test, value } = given;
  if (test === "yes" || test === "no") return phrase((test === "no" && DENIED[name]) || FIELDS[name]);
  const count = describeOperand(value);
  const counted: Partial<Record<typeof test, Phrase>> = {
    "within-last-days": phrase("is within the last {count} days", { count }),
    "more-than-days-ago": phrase("is more than {count} days ago", { count }),
    "within-next-days": phrase("is within the next {count} days", { count }),
    "count-is": phrase("has exactly {count} items", { count }),
    "count-more-than": phrase("has more than {count} items", { count }),
    "count-less-than": phrase("has fewer than {count} items", { count }),
  };
  const claim = counted[test] ?? [phrase(TESTS[test]), ...(test in COMPARING ? [comparedIn(given)] : [])];
  return joined([subjectOf(given), claim].flat(), " ");
}

function subjectOf({ field: name, header = "", variable = "", rows, column }: Condition): Phrase[] {
  if (name !== "variable") return [phrase(FIELDS[name]), ...(name === "header" ? [asTyped(header)] : [])];
  if (!rows) return [valueName(variable)];
  const list =
    rows === "any"
      ? phrase("in any row of {variable}", { variable })
      : phrase("in every row of {variable}", { variable });
  return [column ? asTyped(column) : phrase(FIELDS.variable), list];
}

function comparedIn({ field: name, test, value }: Condition): Phrase {
  if (name === "variable" && (pathIn(value) || (isToday(value) && !(test in TEXT_TESTS))))
    return describeOperand(value);
  const named = name === "language" ? LANGUAGES[value] : undefined;
  return named ? phrase(named) : phrase("“{text}”", { text: String(value) });
}
