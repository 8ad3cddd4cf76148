import { z } from "zod";
import type { Actor } from "#core/operations/actor.ts";
import { notFound } from "#platform/base/errors.ts";
import { parseInput } from "#platform/base/validate.ts";
import type { Caller } from "#server/operations/perform.ts";
import { perform, refusal } from "#server/operations/perform.ts";
import * as flows from "./tools/flows.ts";
import * as knowledge from "./tools/knowledge.ts";
import * as mail from "./tools/mail.ts";
import * as overview from "./tools/overview.ts";
import * as runs from "./tools/runs.ts";
import type { Tool } from "./tools/tool.ts";
import * as trials from "./tools/trials.ts";

export const TOOLS: ReadonlyMap<string, Tool> = new Map(
  [overview, mail, runs, flows, trials, knowledge].flatMap((group) =>
    Object.values<Tool>(group).map((tool) => [tool.name, tool] as const),
  ),
);

export type ListedTool = ReturnType<typeof listed>;

const LISTED = [...TOOLS.values()].map((tool) => ({ scope: tool.scope, entry: listed(tool) }));

export function toolsFor({ scopes }: Pick<Actor, "scopes">): ListedTool[] {
  return LISTED.filter(({ scope }) => scopes.includes(scope)).map(({ entry }) => entry);
}

/** A tool holds no rights of its own: all that it can reach is `perform`, as the assistant. */
export async function callTool(name: string, input: unknown, call: Caller): Promise<unknown> {
  const tool = TOOLS.get(name);
  if (!tool) throw notFound("tool");
  if (!call.actor.scopes.includes(tool.scope)) throw refusal(call.actor, tool.scope);
  return tool.run(parseInput(tool.input, input), {
    perform: (operation, given) => perform(operation, given, call),
    url: call.store.config.url,
  });
}

/** Every token of this list is paid for in each of an assistant's turns, so it carries only what a model needs. */
function listed({ name, description, input, scope }: Tool) {
  const { properties = {}, required } = z.toJSONSchema(input, {
    io: "input",
    override({ jsonSchema }) {
      for (const key of ["minimum", "maximum", "minLength", "maxLength", "propertyNames", "default"])
        delete jsonSchema[key];
    },
  });
  return {
    name,
    description,
    inputSchema: {
      type: "object" as const,
      properties: properties as Record<string, Record<string, string>>,
      required,
    },
    annotations:
      scope === "read" ? { readOnlyHint: true } : { destructiveHint: false, idempotentHint: name !== "try_flow" },
  };
}
