import { z } from "zod";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { flowFile } from "./flow.ts";

/** The flow file's JSON Schema. docs/flow.schema.json is a copy, which a test holds current. */
export function flowSchema(): z.core.JSONSchema.JSONSchema {
  const kinds = STEP_KINDS.map(({ kind, title, description, settings }) => {
    const { $schema: _, properties, required = [], ...rest } = schemaOf(settings);
    return {
      title,
      description,
      ...rest,
      properties: { kind: { const: kind }, ...properties },
      required: ["kind", ...required],
    };
  });
  const outline = schemaOf(flowFile);
  const steps = { type: "object" as const, additionalProperties: { oneOf: kinds } };
  return { ...outline, title: "Sortroom flow", properties: { ...outline.properties, steps } };
}

function schemaOf(schema: z.ZodType) {
  return z.toJSONSchema(schema, { io: "input", override: ({ jsonSchema }) => void delete jsonSchema.form });
}
