import { z } from "zod";
import { isObject } from "#platform/base/json.ts";
import { FIELD_TYPES, type FieldType } from "./answer.ts";
import { isEncodedFile } from "./answer-files.ts";
import { isStoredFile } from "./change.ts";
import { numberFrom } from "./compare.ts";
import { parseDate } from "./dates.ts";
import { field } from "./form.ts";

type AnswerFields = Record<string, FieldType>;

const MOST_FIELDS = 200;
const DEEPEST = 6;

/** What a test has shown of a server's answer: the fields' names and types, and none of their values. */
export const answerFields = (showIf?: { key: string; is: unknown[] }) =>
  field(z.record(z.string().max(300), z.enum(FIELD_TYPES)).optional(), {
    widget: "request-test",
    label: "The answer's fields",
    showIf,
  });

/** A key such as an address or an order's number is somebody's data, and the next answer will not have it anyway. */
const isName = (key: string) => /^[\p{L}_][\p{L}\p{N}_-]{0,59}$/u.test(key) && !/\d.*\d.*\d.*\d/.test(key);

/** Every field of these rows by its path, with an example. The items of a list are all under `0`. */
export function fieldsIn(rows: unknown[]): { path: string; type: FieldType; example: unknown }[] {
  const seen = new Map<string, unknown[]>();
  function visit(value: unknown, path: string[]): void {
    if (path.length > DEEPEST) return;
    if (isObject(value) && !isStoredFile(value)) {
      for (const [key, inner] of Object.entries(value)) if (isName(key)) visit(inner, [...path, key]);
      return;
    }
    const values = seen.get(path.join(".")) ?? [];
    seen.set(path.join("."), values);
    if (value !== null && value !== "") values.push(value);
    if (Array.isArray(value)) for (const item of value) visit(item, [...path, "0"]);
  }
  for (const row of rows) if (row !== null && row !== undefined) visit(row, []);
  return [...seen].slice(0, MOST_FIELDS).map(([path, values]) => {
    const [type = "unknown", ...others] = new Set(values.map(typeOf));
    return { path, type: others.length === 0 ? type : "unknown", example: values[0] ?? null };
  });
}

function typeOf(value: unknown): FieldType {
  if (Array.isArray(value)) return "list";
  if (isStoredFile(value)) return "file";
  if (typeof value !== "string") return typeof value === "boolean" ? "boolean" : "number";
  if (isEncodedFile(value)) return "file";
  // Shops give their amounts as text, such as "1299.90".
  if (/^-?\d+\.\d+$/.test(value)) return "number";
  return parseDate(value) ? "date" : numberFrom(value) === undefined ? "text" : "unknown";
}

/** The types of a list whose items have these fields. */
export function asListOf(fields: AnswerFields = {}): AnswerFields {
  return { "": "list", ...Object.fromEntries(Object.entries(fields).map(([path, type]) => [`0.${path}`, type])) };
}
