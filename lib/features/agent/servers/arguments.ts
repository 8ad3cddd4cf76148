import type { JSONSchema7 } from "@ai-sdk/provider";
import { z } from "zod";
import { isObject } from "#platform/base/json.ts";
import { mistakeIn } from "../tools/tool.ts";

/** A server's schema without the pinned argument, and closed to invented ones unless it says otherwise. */
export function schemaForModel({ $schema, ...schema }: Record<string, unknown>, pin: string | null): JSONSchema7 {
  const { properties = {}, required = [], additionalProperties = false } = schema as JSONSchema7;
  return {
    ...schema,
    type: "object",
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => name !== pin)),
    required: required.filter((name: string) => name !== pin),
    // An argument that the administrator never saw could name somebody else.
    additionalProperties: pin ? false : additionalProperties,
  };
}

/** Says how to correct arguments that do not fit the schema. */
export function argumentChecker(schema: JSONSchema7, pin: string | null = null) {
  let validator: z.ZodType | undefined;
  return (input: unknown): string | undefined => {
    if (pin && isObject(input) && Object.hasOwn(input, pin))
      return `Leave out ${pin}: it is always this correspondent's address.`;
    validator ??= validatorFor(schema);
    return mistakeIn(input, validator, schema);
  };
}

export function validatorFor(schema: JSONSchema7): z.ZodType {
  try {
    return z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);
  } catch {
    // Zod lacks a few keywords, such as `not`. The names are still checked here, and the values by the server.
    const names = Object.keys(schema.properties ?? {});
    const shape = names.map((name) => [name, schema.required?.includes(name) ? z.json() : z.json().optional()]);
    return (schema.additionalProperties ? z.looseObject : z.strictObject)(Object.fromEntries(shape));
  }
}
