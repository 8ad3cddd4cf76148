import { z } from "zod";
import type { Actor } from "#core/operations/actor.ts";
import type { ToolContext } from "#core/operations/tool.ts";
import { notFound } from "#platform/base/errors.ts";
import { parseInput } from "#platform/base/validate.ts";
import { type Caller, OPERATIONS, perform, refusal } from "#server/operations/perform.ts";

const OFFERED = [...OPERATIONS].flatMap(([name, { tool, input, summary, scope }]) => {
  if (!tool) return [];
  const fields = input instanceof z.ZodObject ? input.shape : {};
  const shape = Object.entries(tool.arguments ?? {}).map(([key, one]) => [
    key,
    typeof one === "string" ? fields[one] : one,
  ]);
  // A misspelt argument is refused, because ignoring it would answer another question.
  const schema = z.strictObject(Object.fromEntries(shape));
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input", override: shorten });
  return { name, tool, summary, scope, schema, properties, required };
});

export const TOOLS = new Map(
  [...Map.groupBy(OFFERED, ({ tool }) => tool.name)].map(([name, all]) => {
    const operations = all.toSorted((one, other) => other.required.length - one.required.length);
    const plainest = operations.reduce((_, last) => last);
    const { tool, scope, required } = plainest;
    const described = operations
      .toReversed()
      .flatMap((one) => [
        one === plainest ? one.summary : `With \`${one.required.join("` and `")}\`: ${one.summary}`,
        ...(one.tool.hint ? [one.tool.hint] : []),
      ]);
    const properties: Record<string, Record<string, string>> = Object.assign({}, ...all.map((one) => one.properties));
    const listed = {
      name,
      description: described.join(" "),
      inputSchema: { type: "object" as const, properties, required: required.length > 0 ? required : undefined },
      annotations: scope === "read" ? { readOnlyHint: true } : { destructiveHint: false, idempotentHint: !tool.paid },
    };
    return [name, { scope, operations, plainest, listed }];
  }),
);

export type ListedTool = ReturnType<typeof toolsFor>[number];

export function toolsFor({ scopes }: Pick<Actor, "scopes">) {
  return [...TOOLS.values()].filter(({ scope }) => scopes.includes(scope)).map(({ listed }) => listed);
}

/** A tool holds no rights of its own: all that it can reach is `perform`, as the assistant. */
export async function callTool(toolName: string, args: Record<string, unknown>, call: Caller): Promise<unknown> {
  const found = TOOLS.get(toolName);
  if (!found) throw notFound("tool");
  if (!call.actor.scopes.includes(found.scope)) throw refusal(call.actor, found.scope);
  const { name, tool, schema, properties } =
    found.operations.find(({ required }) => required.every((key) => args[key])) ?? found.plainest;
  const forAnother = (key: string) => key in found.listed.inputSchema.properties && !(key in properties);
  const given = parseInput(schema, Object.fromEntries(Object.entries(args).filter(([key]) => !forAnother(key))));
  const fields = Object.entries(tool.arguments ?? {}).flatMap(([key, one]) =>
    typeof one === "string" ? [[one, given[key]]] : [],
  );
  const output = await perform(name, { ...Object.fromEntries(fields), ...tool.input?.(given) }, call);
  return tool.answer(output, given, contextOf(call));
}

function contextOf(call: Caller): ToolContext {
  const nameOf = (operation: unknown) => [...OPERATIONS].find(([, one]) => one === operation)?.[0] ?? "";
  return {
    url: call.store.config.url,
    perform: (operation, input) => perform(nameOf(operation), input, call) as ReturnType<typeof operation.run>,
  };
}

/** Every token of the list is paid for in each of an assistant's turns, so it carries only what a model needs. */
function shorten({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  for (const key of Object.keys(jsonSchema)) if (/^(min|max|default|propertyNames)/.test(key)) delete jsonSchema[key];
}
