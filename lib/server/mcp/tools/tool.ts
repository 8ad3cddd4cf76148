import { z } from "zod";
import type { AssistantScope } from "#core/operations/actor.ts";
import type { InputOf, OperationName, OutputOf } from "#server/operations/perform.ts";

interface ToolContext {
  perform<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  /** The start of links for the person. */
  url: string;
}

/** A few operations under one name, with their answers cut to what a model needs. */
export interface Tool<Input extends z.ZodType = z.ZodType> {
  name: string;
  /** What it does, and what its answer confirms. */
  description: string;
  scope: AssistantScope;
  input: Input;
  run(input: z.output<Input>, context: ToolContext): Promise<unknown>;
}

/** A misspelt argument is refused, because ignoring it would answer another question. */
export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.ZodObject<Shape, z.core.$strict>>, "input"> & { input: Shape },
): Tool<z.ZodObject<Shape, z.core.$strict>> {
  return { ...tool, input: z.strictObject(tool.input) };
}

export const optionalText = z.string().optional();

/** The `next` of the page before. */
export const cursor = optionalText;
