import type { z } from "zod";
import type { Operation } from "./operation.ts";

/** Each argument is a field of the operation's input, given by its name there, or has a schema of its own. */
export type Arguments<Field = string> = Record<string, Field | z.ZodType>;

type Given<Input, Args> = {
  [Name in keyof Args]: Args[Name] extends keyof Input ? Input[Args[Name]] : z.output<Args[Name]>;
};

export interface ToolContext {
  /** The start of links for the person. */
  url: string;
  /** Another operation, with the assistant's rights. */
  perform<Schema extends z.ZodType, Output>(
    operation: Pick<Operation<Schema, Output>, "input" | "run">,
    input: z.input<Schema>,
  ): Promise<Output>;
}

/** How an operation shows in MCP and WebMCP. Its summary describes the tool, and its scope guards it. */
export interface Tool<Input, Output, Args> {
  /** Operations can share one. Of those whose required arguments a call gives, it goes to the one that needs most. */
  name: string;
  /** Follows the summary, for what only a model needs. */
  hint?: string;
  /** A repeated call costs money again. */
  paid?: true;
  arguments?: Args;
  /** What to add to the operation's input. */
  input?(given: Given<Input, Args>): object;
  /** The answer, cut to what a model needs. Whatever a mail can have influenced must be `fenced`. */
  answer(output: Output, given: Given<Input, Args>, context: ToolContext): unknown;
}
