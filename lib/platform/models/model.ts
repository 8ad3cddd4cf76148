import type { JSONSchema7, LanguageModelV4 } from "@ai-sdk/provider";
import type { LanguageModelMiddleware } from "ai";
import { z } from "zod";
import type { CallOptions } from "./metered-call.ts";
import type { Receipt } from "./receipt.ts";
import type { Caps } from "./settings.ts";

/**
 * Failures are `SortroomError`s. The kind `unavailable` (an outage, a 429, a time-out) is worth retrying, at
 * `problem.values.retryAt` if that is set. Any other kind needs a person.
 */
export interface Model {
  /** `provider:model`. */
  name: string;
  /** Tokens of prompt and answer together, where that is known. */
  contextSize: number | undefined;
  /** For the AI SDK, to be used with `CALL_SETTINGS`. `receiptOf` reads what each call took. */
  languageModel(options: CallOptions): Promise<LanguageModelV4>;
  /** One call, whose answer is checked against the schema. */
  structured<Value>(request: StructuredRequest<Value>): Promise<{ value: Value } & Receipt>;
  /** Loads the SDK and the provider's code, so that the first mail does not wait for them. */
  warmUp(): Promise<unknown>;
  /** The budgets in force for it. */
  caps(): Promise<Caps>;
}

export interface StructuredRequest<Value> extends CallOptions {
  /** Trusted text: the system message. */
  instructions: string;
  /** The user message. Wrap what outsiders wrote with `untrusted` or `mailsForModel`. */
  prompt: string;
  /** An object. Strict servers need every key, so use `.nullable()` and not `.optional()`. */
  schema: z.ZodType<Value>;
  /** Thinking counts too, so leave room. */
  maxOutputTokens?: number;
}

/** A failed call waits in a job, where it survives a restart, so the SDK must not retry it as well. */
export const CALL_SETTINGS = { maxRetries: 0, telemetry: { isEnabled: false } };

/** The same model, with every call going through the middleware, and recorded under `purpose` if one is given. */
export function withMiddleware(model: Model, outer: LanguageModelMiddleware, purpose?: string): Model {
  const wrapped = <Options extends CallOptions>(options: Options): Options => ({
    ...options,
    purpose: purpose ?? options.purpose,
    middleware: [...(options.middleware ?? []), outer],
  });
  return {
    ...model,
    languageModel: (options) => model.languageModel(wrapped(options)),
    structured: (request) => model.structured(wrapped(request)),
  };
}

const jsonSchemas = new WeakMap<z.ZodType, JSONSchema7>();

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output" = "output"): JSONSchema7 {
  const known = jsonSchemas.get(schema);
  if (known) return known;
  const { $schema, ...converted } = z.toJSONSchema(schema, { target: "draft-7", io });
  jsonSchemas.set(schema, converted as JSONSchema7);
  return jsonSchemaOf(schema);
}

/** The object in a text, whether bare, in a code fence or between sentences. */
export function jsonTextIn(text: string): string {
  return text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
}

/** Undefined if the text holds no object. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(jsonTextIn(text));
  } catch {
    return undefined;
  }
}
