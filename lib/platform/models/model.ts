import type {
  JSONSchema7,
  LanguageModelV4FunctionTool,
  LanguageModelV4GenerateResult,
  LanguageModelV4Prompt,
} from "@ai-sdk/provider";
import { z } from "zod";
import { nonsense } from "./failures.ts";
import { type CallOptions, type Meter, meteredCalls, termsOf } from "./metered-call.ts";
import type { Receipt } from "./receipt.ts";
import type { Caps } from "./settings.ts";

/**
 * Failures are `SortroomError`s. The kind `unavailable` (an outage, a 429, a time-out) is worth retrying, at
 * `problem.values.retryAt` if that is set. Any other kind needs a person.
 */
export interface Model {
  /** `provider:model`. */
  name: string;
  /** One call, whose answer is checked against the schema. */
  structured<Value>(request: StructuredRequest<Value>): Promise<{ value: Value } & Receipt>;
  /** One turn of a tool loop. The caller checks and runs the calls. */
  toolStep(request: ToolStepRequest): Promise<Turn & Receipt>;
  /** Loads the provider's code, so that the first mail does not wait for it. */
  warmUp(): Promise<unknown>;
  /** The budgets in force for it. */
  caps(): Promise<Caps>;
}

interface StructuredRequest<Value> extends CallOptions {
  /** Trusted text: the system message. */
  instructions: string;
  /** The user message. Wrap what outsiders wrote with `untrusted` or `mailsForModel`. */
  prompt: string;
  /** An object. Strict servers need every key, so use `.nullable()` and not `.optional()`. */
  schema: z.ZodType<Value>;
}

interface ToolStepRequest extends CallOptions {
  messages: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
}

export interface Turn {
  text: string;
  reasoning: string;
  /** `input` is as the model wrote it, and may not be JSON. */
  calls: { name: string; input: string }[];
}

export function createModel(meter: Meter): Model {
  const { call, load } = meteredCalls(meter);
  return {
    name: meter.connection.name,
    warmUp: load,
    caps: async () => (await termsOf(meter)).caps,
    structured(request) {
      const schema = jsonSchemaOf(request.schema);
      // For servers that ignore the schema.
      const form = `Answer with one JSON object with these keys: ${Object.keys(schema.properties ?? {}).join(", ")}.`;
      const prompt: LanguageModelV4Prompt = [
        { role: "system", content: `${request.instructions}\n${form}` },
        { role: "user", content: [{ type: "text", text: request.prompt }] },
      ];
      return call({ prompt, responseFormat: { type: "json", schema } }, request, (answer) => {
        const parsed = request.schema.safeParse(jsonIn(answer.structuredOutputText ?? turnOf(answer).text));
        if (!parsed.success) throw nonsense();
        return { value: parsed.data };
      });
    },
    toolStep: (request) => call({ prompt: request.messages, tools: request.tools }, request, turnOf),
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

/** The object in a text, whether bare, in a code fence or between sentences. Undefined if there is none. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}

function turnOf({ content }: LanguageModelV4GenerateResult): Turn {
  const textOf = (type: "text" | "reasoning") => content.map((part) => (part.type === type ? part.text : "")).join("");
  const [thought, text] = splitThinking(textOf("text").trim());
  return {
    text: text.trim(),
    reasoning: (textOf("reasoning") + thought).trim(),
    calls: content.flatMap((part) => (part.type === "tool-call" ? [{ name: part.toolName, input: part.input }] : [])),
  };
}

/** Local models think aloud first. Their template may swallow the opening tag, and a cut-off answer has no closing one. */
function splitThinking(text: string): [thought: string, answer: string] {
  const end = text.startsWith("{") ? -1 : text.indexOf("</think>");
  if (end >= 0) return [text.slice(0, end).replace("<think>", ""), text.slice(end + "</think>".length)];
  return text.startsWith("<think>") ? [text.slice("<think>".length), ""] : ["", text];
}
