/** One thing that is wrong with one input. */
export interface Issue {
  path: (string | number)[];
  /** `own-words` is a sentence that the schema brought itself. */
  code: IssueCode | "own-words";
  /** A sentence that makes sense under the field, without the field's name. */
  message: string;
  values?: Values;
}

type Values = Record<string, string | number>;

const WORDING = {
  required: () => "Fill this in.",
  "too-short": ({ limit }) => `Use at least ${limit} characters.`,
  "too-long": ({ limit }) => `Use at most ${limit} characters.`,
  "too-few": ({ limit }) => `Give at least ${limit}.`,
  "too-many": ({ limit }) => `Give at most ${limit}.`,
  "too-low": ({ limit }) => `Enter ${limit} or more.`,
  "too-high": ({ limit }) => `Enter ${limit} or less.`,
  "not-above": ({ limit }) => `Enter more than ${limit}.`,
  "not-below": ({ limit }) => `Enter less than ${limit}.`,
  "not-in-steps": ({ step }) => `Enter a number in steps of ${step}.`,
  "not-text": () => "Enter text.",
  "not-number": () => "Enter a number.",
  "not-whole": () => "Enter a whole number.",
  "not-boolean": () => "Give true or false.",
  "not-list": () => "Give a list.",
  "not-object": () => "Give an object with named values.",
  "not-offered": ({ options }) => `Choose one of these: ${options}.`,
  "not-email": () => "Write one e-mail address, such as name@example.org.",
  "not-url": () => "Write a whole web address, such as https://example.org.",
  "not-time": () => "Write a time such as 09:00.",
  "not-date": () => "Write a whole date.",
  "unknown-keys": ({ keys }) => `This does not belong here: ${keys}.`,
  unfit: () => "This is not written in a way that can be used here.",
} satisfies Record<string, (values: Values) => string>;

export type IssueCode = keyof typeof WORDING;

export function issueOf(code: IssueCode, values?: Values): Issue {
  const wording: (values: Values) => string = WORDING[code];
  return { path: [], code, message: wording(values ?? {}), ...(values && { values }) };
}

export function inOwnWords(sentence: string): Issue {
  return { path: [], code: "own-words", message: sentence.replace(/\.?$/, ".") };
}

/** A schema's own sentence, and after it words from the input, which no catalogue translates. */
export function quoting(sentence: string, quoted: string): string {
  return `${sentence}: ${quoted}`;
}

/** For a page, where the names inside a request mean nothing to the reader. */
export function sentencesOf(issues: Issue[]): string {
  return [...new Set(issues.map(({ message }) => message))].join(" ");
}

/** For a program or a file's author, who knows the fields by their paths. */
export function sentencesWithPaths(issues: Issue[]): string {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message)).join(" ");
}
