import type { z } from "zod";
import { invalid } from "./errors.ts";
import { type Issue, type IssueCode, inOwnWords, issueOf, sentencesWithPaths } from "./issues.ts";
import { clip } from "./text.ts";

/** A long list of bad items must not make a longer answer. */
const MOST_ISSUES = 20;

const TYPES: Record<string, IssueCode> = {
  string: "not-text",
  number: "not-number",
  int: "not-whole",
  boolean: "not-boolean",
  array: "not-list",
  object: "not-object",
  record: "not-object",
};

const FORMATS: Record<string, IssueCode> = {
  email: "not-email",
  url: "not-url",
  time: "not-time",
  date: "not-date",
  datetime: "not-date",
};

/** The parsed input, or the refusal of a request. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const checked = validate(schema, input ?? {});
  if (!checked.issues) return checked.data;
  const issues = checked.issues.slice(0, MOST_ISSUES);
  throw invalid("bad-input", sentencesWithPaths(issues), "Correct it and try again.", { issues });
}

/** The parsed input, or else the first thing that is wrong with each of its fields, in plain words. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): { data: z.output<Schema>; issues?: undefined } | { data?: undefined; issues: Issue[] } {
  // With the library's own messages blank, any that is left was written by us.
  const parsed = schema.safeParse(input, { reportInput: true, error: () => "" });
  if (parsed.success) return { data: parsed.data };
  const byField = Map.groupBy(parsed.error.issues.flatMap(plainIssues), ({ path }) => path.join("."));
  return { issues: [...byField.values()].flatMap((issues) => issues.slice(0, 1)) };
}

function plainIssues(issue: z.core.$ZodIssue): Issue[] {
  const path = issue.path.map((key) => (typeof key === "number" ? key : clip(String(key), 200)));
  if (issue.message) return [{ ...inOwnWords(issue.message), path }];
  const causes = causesOf(issue).flatMap(plainIssues);
  if (causes.length > 0) return causes.map((cause) => ({ ...cause, path: [...path, ...cause.path] }));
  return [{ ...plainIssue(issue), path }];
}

/** Of a union's alternatives, the one of the input's own type tells what was meant. */
function causesOf(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code === "invalid_key") return issue.issues;
  if (issue.code !== "invalid_union") return [];
  const ofItsType = issue.errors.find((one) => one.every(({ code, path }) => code !== "invalid_type" || path.length));
  return ofItsType ?? issue.errors[0] ?? [];
}

function plainIssue(issue: z.core.$ZodIssue): Issue {
  const { input } = issue;
  if (issue.code !== "custom" && (input === undefined || input === null || input === "")) return issueOf("required");
  switch (issue.code) {
    case "invalid_type":
      return issueOf(TYPES[issue.expected] ?? "unfit");
    case "invalid_format":
      return issueOf(FORMATS[issue.format] ?? "unfit");
    case "invalid_value":
      return issueOf("not-offered", { options: issue.values.join(", ") });
    case "not_multiple_of":
      return issueOf("not-in-steps", { step: issue.divisor });
    case "unrecognized_keys":
      return issueOf("unknown-keys", { keys: clip(issue.keys.join(", "), 200) });
    case "too_small": {
      const ofNumber = issue.inclusive === false ? "not-above" : "too-low";
      const code = typeof input === "string" ? "too-short" : Array.isArray(input) ? "too-few" : ofNumber;
      return issueOf(code, { limit: Number(issue.minimum) });
    }
    case "too_big": {
      const ofNumber = issue.inclusive === false ? "not-below" : "too-high";
      const code = typeof input === "string" ? "too-long" : Array.isArray(input) ? "too-many" : ofNumber;
      return issueOf(code, { limit: Number(issue.maximum) });
    }
    default:
      return issueOf("unfit");
  }
}
