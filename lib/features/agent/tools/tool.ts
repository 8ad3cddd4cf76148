import type { JSONSchema7 } from "@ai-sdk/provider";
import { jsonSchema, type Schema, type Tool } from "ai";
import { z } from "zod";
import { clip, oneLine } from "#platform/base/text.ts";
import { jsonSchemaOf } from "#platform/models/model.ts";
import type { Background, Briefing } from "../briefing.ts";
import type { EventOf } from "../journal.ts";
import type { AgentEvent } from "../schema.ts";
import type { Session } from "../session.ts";

/** A session with its tools: the agent itself, or one of its workers. */
export interface Agent extends Session, Background {
  tools: Tools;
  briefing: Briefing;
  /** For a worker, the call that started it. */
  worker?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: each tool has its own input, as in the SDK's ToolSet
export type Tools = Record<string, Tool<any, any, { agent: Agent }>>;

export type Output = Pick<
  EventOf<"result">,
  "text" | "failed" | "trusted" | "evidence" | "sources" | "loaded" | "branch" | "action" | "ending"
>;

type Traits = {
  /** `read` is for scripts and workers too. `own` steers the loop. `write` and `question` wait for a person. */
  kind: "read" | "own" | "write" | "question";
  /** A look-up or a server's tool, whose definition is left out until it is needed when there are many. */
  outside?: boolean;
  /** One of the agent's own tools that takes time by itself. The others take it in model calls, which record theirs. */
  timed?: boolean;
  /** A call undoes the one before, so going back to an earlier one is no repetition. */
  replacesLast?: boolean;
  /** Arguments that code fills in. */
  pinned?: Record<string, string>;
};

const contextSchema = z.object({ agent: z.custom<Agent>() });

/** What all tools share. They are not strict: that would rule out optional arguments. */
export function traits(metadata: Traits) {
  return { metadata, contextSchema, strict: false };
}

export function traitsOf(tool: Tools[string] | undefined): Partial<Traits> {
  return tool?.metadata ?? {};
}

export function toolsWhere(tools: Tools, wanted: (traits: Partial<Traits>, name: string) => unknown): Tools {
  return Object.fromEntries(Object.entries(tools).filter(([name, tool]) => wanted(traitsOf(tool), name)));
}

/** Its message goes to the model, and says how to correct the call. */
export class ToolFailure extends Error {}

/** The call left, and nobody knows what became of it. */
export class NoAnswer extends ToolFailure {}

const UNSAID = ["minLength", "maxLength", "minimum", "default", "additionalProperties"];

/** Bounds and defaults would cost tokens in every prompt, so only the rare call that breaks one is told of them. */
export function argumentsOf<Shape extends z.ZodRawShape>(shape: Shape): Schema<z.output<z.ZodObject<Shape>>> {
  const input = z.strictObject(shape);
  const schema = JSON.parse(
    JSON.stringify(jsonSchemaOf(input, "input"), (key, value) => (UNSAID.includes(key) ? undefined : value)),
  );
  return jsonSchema(schema, {
    validate(given) {
      const { data, error } = input.safeParse(given);
      return error ? { success: false, error: wrongArguments(error, schema) } : { success: true, value: data };
    },
  });
}

export function wrongArguments(error: z.ZodError, { properties = {}, required }: JSONSchema7): ToolFailure {
  const issues = error.issues.slice(0, 5).map(({ path, message }) => [...path, clip(oneLine(message), 200)].join(": "));
  const names = Object.keys(properties).map((name) => (required?.includes(name) ? name : `${name}?`));
  return new ToolFailure(`${issues.join("; ")}. The arguments are {${names.join(", ")}}.`);
}

/** The events of this agent or worker, from a position in the journal on. */
export function ownEvents({ journal, worker }: Agent, from = 0): AgentEvent[] {
  return journal.events.slice(from).filter((event) => event.worker === worker);
}
