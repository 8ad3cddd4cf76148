import type { JSONSchema7 } from "@ai-sdk/provider";
import { z } from "zod";
import { clip, oneLine } from "#platform/base/text.ts";
import { jsonSchemaOf } from "#platform/models/model.ts";
import type { Background, Briefing } from "../briefing.ts";
import type { EventOf } from "../journal.ts";
import type { AgentEvent } from "../schema.ts";
import type { Session } from "../session.ts";

/** A session with its tools: the agent itself, or one of its workers. */
export interface Agent extends Session, Background {
  tools: Tool[];
  briefing: Briefing;
  /** For a worker, the call that started it. */
  worker?: string;
}

export interface Tool {
  name: string;
  description: string;
  /**
   * `read` fetches data, and scripts and workers may use it too. `own` steers the loop. `write` and `question`
   * wait for a person.
   */
  kind: "read" | "own" | "write" | "question";
  schema: JSONSchema7;
  /** A look-up or a server's tool, whose definition is left out until it is needed when there are many. */
  outside?: boolean;
  /** One of the agent's own tools that takes time by itself. The others take it in model calls, which record theirs. */
  timed?: boolean;
  /** A call undoes the one before, so going back to an earlier one is no repetition. */
  replacesLast?: boolean;
  /** Its definition is left out of the prompt until this holds. */
  usefulAfter?(events: AgentEvent[]): boolean;
  /** Arguments that code fills in. */
  pinned?: Record<string, string>;
  /** How to correct the arguments, if they are wrong. */
  check(input: unknown): string | undefined;
  run(input: Record<string, unknown>, call: Call): Promise<Output>;
}

export interface Call {
  id: string;
  name: string;
  input: Record<string, unknown>;
  agent: Agent;
  /** In milliseconds. */
  timeout: number;
  /** A writing tool awaits this at the last moment at which nothing has been sent. */
  beforeSending?(): Promise<void>;
}

export type Output = Pick<
  EventOf<"result">,
  "text" | "failed" | "trusted" | "evidence" | "sources" | "loaded" | "action" | "ending"
>;

/** Its message goes to the model, and says how to correct the call. */
export class ToolFailure extends Error {
  /** The call left, and nobody knows what became of it. */
  readonly unclear: boolean;

  constructor(message: string, unclear = false) {
    super(message);
    this.unclear = unclear;
  }
}

const UNSAID = ["minLength", "maxLength", "minimum", "default", "additionalProperties"];

export function defineTool<Shape extends z.ZodRawShape>(
  tool: Pick<Tool, "name" | "description" | "kind" | "outside" | "timed" | "replacesLast" | "usefulAfter"> & {
    input: Shape;
    run(input: z.output<z.ZodObject<Shape>>, call: Call): Promise<Output>;
  },
): Tool {
  const input = z.strictObject(tool.input);
  // Bounds and defaults cost tokens in every prompt, and the rare call that breaks one is told so.
  const schema = JSON.parse(
    JSON.stringify(jsonSchemaOf(input, "input"), (key, value) => (UNSAID.includes(key) ? undefined : value)),
  );
  return {
    ...tool,
    schema,
    check: (given) => mistakeIn(given, input, schema),
    run: (given, call) => tool.run(input.parse(given), call),
  };
}

export function mistakeIn(input: unknown, validator: z.ZodType, schema: JSONSchema7): string | undefined {
  const { error } = validator.safeParse(input);
  if (!error) return undefined;
  const issues = error.issues.slice(0, 5).map(({ path, message }) => [...path, clip(oneLine(message), 200)].join(": "));
  const names = Object.keys(schema.properties ?? {}).map((name) =>
    schema.required?.includes(name) ? name : `${name}?`,
  );
  return `${issues.join("; ")}. The arguments are {${names.join(", ")}}.`;
}

/** The events of this agent or worker, from a position in the journal on. */
export function ownEvents({ journal, worker }: Agent, from = 0): AgentEvent[] {
  return journal.events.slice(from).filter((event) => event.worker === worker);
}
