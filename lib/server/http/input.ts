import type { Context } from "hono";
import { z } from "zod";
import type { Operation } from "#core/operations/operation.ts";
import { parseObject, withoutNul } from "./body.ts";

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
