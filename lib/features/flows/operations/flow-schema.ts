import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { flowSchema } from "#engine/flow/json-schema.ts";
import { notFound } from "#platform/base/errors.ts";
import { FLOW_RULES } from "../model-edit.ts";
import { flowResources } from "./flows.ts";

/** A JSON Schema of draft 2020-12. */
interface FlowFileSchema {
  $schema?: string;
  title?: string;
  properties?: Record<string, unknown>;
  required?: string[];
  [keyword: string]: unknown;
}

export const getFlowSchema = defineOperation({
  summary: "Returns the JSON Schema of a flow file.",
  scope: "read",
  assistants: true,
  route: "GET /flows/schema",
  input: z.object({}),
  run: async (): Promise<FlowFileSchema> => flowSchema(),
  tool: {
    name: "get_flow_schema",
    hint: "Only for the `kinds` of step that you name; without, lists the kinds and the tables.",
    arguments: { kinds: z.array(z.string()).max(30).default([]) },
    async answer(schema, { kinds }, { perform }) {
      const all = kindsIn(schema);
      if (kinds.length > 0) {
        if (!kinds.every((kind) => all.has(kind))) throw notFound("kind of step");
        return Object.fromEntries(kinds.map((kind) => [kind, all.get(kind)]));
      }
      const { model, tables = [] } = await perform(flowResources, {});
      return {
        rules: FLOW_RULES,
        kinds: Object.fromEntries([...all].map(([kind, { description }]) => [kind, description])),
        modelIsSet: model,
        tables: tables.map(({ name, columns }) => ({ name, columns: columns.map(({ key }) => key) })),
      };
    },
  },
});

const kindSchema = z.looseObject({
  description: z.string().optional(),
  properties: z.looseObject({ kind: z.object({ const: z.string() }) }),
});
const outline = z.object({
  properties: z.object({ steps: z.object({ additionalProperties: z.object({ oneOf: z.array(kindSchema) }) }) }),
});

function kindsIn(schema: unknown) {
  const { oneOf } = outline.parse(schema).properties.steps.additionalProperties;
  return new Map(oneOf.map((one) => [one.properties.kind.const, one]));
}
