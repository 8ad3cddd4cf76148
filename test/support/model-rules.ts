// biome-ignore-all lint/suspicious/noExplicitAny: the providers' raw JSON
import { isOwnCall, sealOf, toolsIn } from "./model-formats.ts";
import type { ModelRequest } from "./model-server.ts";

type Rule = (body: any, request: ModelRequest) => Iterable<string>;

/** The first reason for which the vendor's real server would answer 400, by its docs and its users' reports. */
export function breachIn(request: ModelRequest): string | undefined {
  const vendor = { messages: "anthropic", responses: "azure" }[request.path.replace(/.*\//, "")] ?? request.vendor;
  return [plainTools, ...(RULES[vendor] ?? [])].flatMap((rule) => [...rule(request.body, request)])[0];
}

/** The body in which the vendor refuses a request. */
export function refusal(vendor: string, message: string): unknown {
  if (vendor === "ollama") return { error: message };
  if (vendor === "mistral") return { object: "error", message, type: "invalid_request_error", param: null, code: null };
  return { error: vendor === "google" ? { code: 400, message, status: "INVALID_ARGUMENT" } : { message } };
}

const RULES: Record<string, Rule[]> = {
  compatible: [answeredCalls, strictSchemas],
  openai: [answeredCalls, strictSchemas, reasoningSettings],
  azure: [strictSchemas, statelessItems],
  anthropic: [anthropicTurns],
  google: [geminiTurns],
  mistral: [answeredCalls, mistralTurns],
  deepseek: [answeredCalls, deepSeekTurns],
  ollama: [ollamaContext],
};

function* plainTools(body: any) {
  for (const { name, schema = { type: "object" } } of toolsIn(body)) {
    if (!/^[\w-]{1,64}$/.test(name)) yield `Invalid tool name: ${name}`;
    if (schema.type !== "object" || schema.anyOf || schema.oneOf || schema.allOf)
      yield `The schema of ${name} must be an object, without anyOf, oneOf or allOf at the top level`;
  }
}

function* strictSchemas(body: any) {
  const format = body.response_format?.json_schema ?? body.text?.format;
  for (const { schema, strict } of [format ?? {}, ...toolsIn(body)]) if (strict) yield* strictSchema(schema);
}

function* strictSchema(schema: any): Iterable<string> {
  if (schema.enum?.some((value: unknown) => /["\n]/.test(String(value))))
    yield 'A " or a line break is not allowed in string literals for structured outputs';
  if (schema.oneOf || schema.allOf) yield "oneOf and allOf are not permitted";
  const properties = schema.properties ?? {};
  if (schema.type === "object" && schema.additionalProperties !== false) yield "additionalProperties must be false";
  for (const key of Object.keys(properties)) if (!schema.required?.includes(key)) yield `${key} must be required`;
  for (const inner of [...Object.values(properties), ...(schema.anyOf ?? []), schema.items ?? []].flat())
    yield* strictSchema(inner);
}

function* answeredCalls({ messages }: any) {
  let open: string[] = [];
  for (const { role, tool_calls = [], tool_call_id } of [...messages, { role: "end" }]) {
    if (role === "tool" && !open.includes(tool_call_id)) yield `The result ${tool_call_id} answers no call`;
    if (role !== "tool" && open.length > 0) yield `The call ${open[0]} has no result`;
    open = role === "tool" ? open.filter((id) => id !== tool_call_id) : tool_calls.map(({ id }: any) => id);
  }
}

function* reasoningSettings(body: any) {
  for (const name of ["max_tokens", "temperature"]) if (name in body) yield `Unsupported parameter: ${name}`;
}

function* statelessItems({ input, store }: any) {
  for (const { type, id, call_id, encrypted_content } of input) {
    if (store === false && (type === "item_reference" || (type === "reasoning" && !encrypted_content)))
      yield `Item ${id} not found. Items are not persisted when store is false`;
    if (type !== "function_call") continue;
    if (!input.some((item: any) => item.type === "function_call_output" && item.call_id === call_id))
      yield `No tool output found for function call ${call_id}`;
    if (id && !input.some((item: any) => item.type === "reasoning"))
      yield `Item ${id} was provided without its required reasoning item`;
  }
}

function* anthropicTurns({ messages }: any) {
  for (const [at, { content }] of messages.entries()) {
    if (content.length === 0 || content.some(({ text }: any) => text === "")) yield "Content must be non-empty";
    for (const { id } of content.filter(({ type }: any) => type === "tool_use")) {
      if (!/^[\w-]+$/.test(id)) yield `Invalid tool_use id: ${id}`;
      if (!messages[at + 1]?.content.some(({ tool_use_id }: any) => tool_use_id === id))
        yield `tool_use ${id} has no tool_result immediately after`;
    }
  }
}

/** Gemini takes a documented stand-in for a signature, but at a loss, so only other models' calls may use it here. */
function* geminiTurns({ contents }: any) {
  for (const [at, { parts }] of contents.entries()) {
    const calls = parts.filter((part: any) => part.functionCall);
    if (calls.length === 0) continue;
    const [{ functionCall, thoughtSignature }] = calls;
    const expected = isOwnCall(functionCall.id, "google")
      ? sealOf(functionCall.id)
      : "skip_thought_signature_validator";
    if (thoughtSignature !== expected) yield `Function call ${functionCall.name} is missing a thought_signature`;
    if (contents[at + 1]?.parts.filter((part: any) => part.functionResponse).length !== calls.length)
      yield "The number of function response parts must equal the number of function call parts";
  }
}

function* mistralTurns({ messages }: any) {
  for (const [at, { role, tool_calls = [] }] of messages.entries()) {
    if (role === "user" && messages[at - 1]?.role === "tool") yield "Unexpected role 'user' after role 'tool'";
    for (const { id } of tool_calls)
      if (!/^[a-zA-Z0-9]{9}$/.test(id)) yield `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9`;
  }
}

function* deepSeekTurns({ messages, response_format }: any, { text }: ModelRequest) {
  if (response_format?.type === "json_schema") yield "This response_format type is unavailable now";
  if (response_format && !/json/i.test(text)) yield "Prompt must contain the word 'json'";
  for (const { tool_calls: [call] = [], reasoning_content } of messages) {
    if (call && reasoning_content !== (isOwnCall(call.id, "deepseek") ? sealOf(call.id) : ""))
      yield "The reasoning_content in the thinking mode must be passed back to the API";
  }
}

/** The real server answers these, but from a prompt that it has cut, or in a loop. */
function* ollamaContext({ options = {}, truncate }: any, { text }: ModelRequest) {
  if (truncate !== false) yield "Messages that do not fit would be dropped";
  if (text.length / 4 > (options.num_ctx ?? 4096)) yield "the input length exceeds the context length";
  if (options.temperature === 0) yield "The model would repeat itself";
}
