import type { JSONSchema7 } from "@ai-sdk/provider";
import { z } from "zod";
import { withPlainRoot } from "#platform/models/plain-root.ts";

/** A server's schema as one object, without the pinned argument, and closed to invented ones unless it says otherwise. */
export function schemaForModel({ $schema, ...declared }: Record<string, unknown>, pin: string | null): JSONSchema7 {
  const { properties = {}, required = [], additionalProperties = false, ...rest } = withPlainRoot(declared);
  return {
    ...rest,
    type: "object",
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => name !== pin)),
    required: required.filter((name: string) => name !== pin),
    // An argument that the administrator never saw could name somebody else.
    additionalProperties: pin ? false : additionalProperties,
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
