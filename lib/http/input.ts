import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { SortroomError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import type { Operation } from "../operations/operation.ts";
import { problemResponse } from "./problems.ts";

const DEEPEST = 64;

export function limitBody(kilobytes: number) {
  const limit = kilobytes >= 1024 ? `${kilobytes / 1024} MB` : `${kilobytes} kB`;
  const problem = {
    code: "request-too-large",
    message: `The request is larger than ${limit}.`,
    remedy: "Send less at once.",
    values: { limit },
  };
  return bodyLimit({ maxSize: kilobytes * 1024, onError: () => problemResponse(413, problem) });
}

export async function bodyOf(context: Context): Promise<Record<string, unknown>> {
  return parseObject(await context.req.text());
}

/** Query values are text, so each is read as the type that the operation expects. `input` carries any JSON. */
export function queryOf(context: Context, operation: Operation): Record<string, unknown> {
  const { input, ...fields } = context.req.queries();
  const typed = Object.entries(fields).map(([name, values = []]) => {
    const field = inputSchemaOf(operation).properties?.[name];
    return [name, fromText(values.map(withoutNul), typeof field === "object" ? field : {})];
  });
  return { ...Object.fromEntries(typed), ...parseObject(input?.[0] ?? "") };
}

const schemas = new WeakMap<Operation, z.core.JSONSchema.JSONSchema>();

export function inputSchemaOf(operation: Operation): z.core.JSONSchema.JSONSchema {
  const schema = schemas.get(operation) ?? z.toJSONSchema(operation.input, { io: "input", unrepresentable: "any" });
  schemas.set(operation, schema);
  return schema;
}

function fromText(values: string[], field: z.core.JSONSchema.JSONSchema): unknown {
  const [text = ""] = values;
  const type = field.type ?? field.anyOf?.[0]?.type;
  if (type === "array") return values;
  // A blank filter, as in `?status=&limit=`, is no filter.
  if (text === "") return undefined;
  if (type === "number" || type === "integer") return Number(text);
  if (type === "boolean" && (text === "true" || text === "false")) return text === "true";
  return text;
}

function parseObject(text: string): Record<string, unknown> {
  try {
    const value = text.trim() ? cleaned(JSON.parse(text), 0) : {};
    if (isObject(value)) return value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new SortroomError("invalid", {
    code: "bad-json",
    message: "The request is not a JSON object.",
    remedy: 'Send JSON such as {"revision": 1}.',
  });
}

export function cleaned(value: unknown, depth = 0): unknown {
  if (depth > DEEPEST) {
    throw new SortroomError("invalid", {
      code: "request-too-deep",
      message: `The request is nested more than ${DEEPEST} levels deep.`,
      remedy: "Send flatter JSON.",
    });
  }
  if (typeof value === "string") return withoutNul(value);
  if (Array.isArray(value)) return value.map((item) => cleaned(item, depth + 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, cleaned(item, depth + 1)]));
}

/** PostgreSQL cannot store this character, and nobody means to type it. */
export function withoutNul(text: string): string {
  return text.replaceAll("\0", "");
}
