import { isObject, valueAt } from "#platform/base/json.ts";
import type { Row } from "./ports.ts";

/** `unknown` was empty in the test, or could be read as either text or a number. */
export const FIELD_TYPES = ["text", "number", "money", "date", "boolean", "list", "file", "unknown"] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** The rows at a path of a server's answer. The path may lead through lists, as `data.orders.edges.node` does. */
export function rowsIn(answer: unknown, resultField = ""): Row[] {
  const step = (value: unknown, key: string): unknown[] =>
    Array.isArray(value) && !/^\d+$/.test(key) ? value.flatMap((item) => step(item, key)) : [valueAt(value, [key])];
  const found = (resultField ? resultField.split(".") : []).reduce(
    (values, key) => values.flatMap((value) => step(value, key)),
    [answer],
  );
  return found
    .flat()
    .flatMap(nodesOf)
    .filter((row): row is Row => isObject(row) && Object.keys(row).length > 0);
}

/** The part of an answer at a path, whatever it is. */
export const answerAt = (answer: unknown, resultField = "") =>
  valueAt(answer, resultField ? resultField.split(".") : []);

const CONNECTION = ["nodes", "edges", "pageInfo", "totalCount", "__typename"];

/** A GraphQL connection stands for its nodes. */
function nodesOf(value: unknown): unknown[] {
  if (!isObject(value) || !Object.keys(value).every((key) => CONNECTION.includes(key))) return [value];
  if (Array.isArray(value.nodes)) return value.nodes;
  return Array.isArray(value.edges) ? value.edges.map((edge) => valueAt(edge, ["node"])) : [value];
}
