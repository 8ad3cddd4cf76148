type Values = Record<string, string | number>;

/** Why a setting that is well formed could work for no mail: the message, and the remedy. */
export const FLAWS = {
  "needs-date": ({ step, value }) => [
    `"${step}" needs a date, and "${value}" is not clearly one.`,
    'Write today or a date such as 2026-03-12. To count from today, use a test such as "is within the last … days" (within-last-days).',
  ],
  "needs-days": ({ step, value }) => [
    `"${step}" cannot count by "${value}".`,
    "Write only a whole number up to 3660, such as 14.",
  ],
  "needs-number": ({ step, value }) => [
    `"${step}" needs a number, and "${value}" is not clearly one.`,
    "Write it as 1234.5, or with its currency, as 1 234,50 Kč.",
  ],
  "needs-list": ({ step, value }) => [
    `"${step}" needs a list, and "${value}" is fixed text.`,
    "Insert a value that is a list.",
  ],
  "needs-one-value": ({ step, value }) => [
    `"${step}" compares with "${value}", which is neither fixed text nor one value.`,
    "Keep only the text, or only the value.",
  ],
  "holds-no-date": ({ step, name }) => [`"${step}" needs a date, and ${name} is none.`, "Pick a value that is a date."],
  "holds-no-number": ({ step, name }) => [
    `"${step}" needs a number, and ${name} is none.`,
    "Pick a value that is a number.",
  ],
  "holds-no-list": ({ step, name }) => [
    `"${step}" needs a list, and ${name} is none.`,
    "Pick a value that is a list, or have the look-up keep all its rows.",
  ],
  "holds-several": ({ step, name }) => [
    `"${step}" tests ${name}, which holds several values.`,
    "Pick one of its fields. In a list, look at any row or every row, and name the field.",
  ],
  "template-includes": ({ step }) => [
    `A template in "${step}" uses include, render or layout, and there is no file for it to read.`,
    "Write that text into the template itself.",
  ],
} satisfies Record<string, (values: Values) => [string, string]>;

export interface Flaw {
  code: keyof typeof FLAWS;
  values: Values;
  /** The setting, as a path into its step. */
  path: Array<string | number>;
}
