// biome-ignore-all lint/suspicious/noExplicitAny: the providers' raw JSON
import type { IncomingMessage } from "node:http";
import type { Answer, ModelRequest } from "./model-server.ts";

const flat = (content: any): string =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part: any) => part.text ?? flat(part.content)).join("\n");

export function readRequest({ url = "", headers }: IncomingMessage, body: any): ModelRequest {
  const path = url.replace(/\?.*/, "");
  const messages: any[] = body.messages ?? body.input ?? body.contents?.map(fromGemini) ?? [];
  const having = (...roles: string[]) => messages.filter(({ role }) => roles.includes(role));
  const system = body.system ?? body.systemInstruction?.parts;
  const tools = jsonTool(body) ? [] : toolsIn(body);
  const schema =
    body.response_format?.json_schema?.schema ??
    body.text?.format?.schema ??
    body.output_config?.format?.schema ??
    body.generationConfig?.responseJsonSchema ??
    body.format ??
    jsonTool(body)?.input_schema ??
    (body.response_format && schemaInWords(messages));
  return {
    path,
    vendor: /^\/(\w+)\/./.exec(path.replace(/^\/v1/, ""))?.[1] ?? "compatible",
    key: (headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers["api-key"] ?? headers.authorization)
      ?.toString()
      .replace("Bearer ", ""),
    model: body.model ?? /models\/(.+):/.exec(path)?.[1],
    system: flat(system ?? having("system", "developer").at(-1)?.content),
    user: flat(having("user").at(-1)?.content),
    text: [flat(system), ...messages.map((message) => flat(message.content ?? message.output))].join("\n"),
    tools: tools.map(({ name }) => name),
    results: messages
      .flatMap((message) => [message, ...(Array.isArray(message.content) ? message.content : [])])
      .filter(({ role, type }) => role === "tool" || type === "tool_result" || type === "function_call_output")
      .map((result) => flat(result.content ?? result.output)),
    schema,
    critic: Boolean(schema?.properties?.answersTheMail),
    body,
  };
}

export function toolsIn(body: any): { name: string; schema: any; strict?: boolean }[] {
  return (body.tools ?? [])
    .flatMap((tool: any) => tool.functionDeclarations ?? tool.function ?? tool)
    .map((tool: any) => ({ ...tool, schema: tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema }));
}

/** How the SDK asks an Anthropic model without native structured output for JSON. */
const jsonTool = (body: any) => body.tools?.find((tool: any) => tool.name === "json");

/** DeepSeek takes no schema, so the SDK puts it into a first system message. */
function schemaInWords([{ content }]: any[]) {
  return content.includes("{") ? JSON.parse(content.slice(content.indexOf("{"))) : undefined;
}

function fromGemini({ role, parts }: any) {
  const asResult = ({ response: { content = "", error = content } }: any) => {
    return { type: "tool_result", content: typeof error === "string" ? error : JSON.stringify(error) };
  };
  return { role, content: parts.map((part: any) => (part.functionResponse ? asResult(part.functionResponse) : part)) };
}

let nextId = 0;

/** What a vendor hands out with a tool call and wants back, by the call's id. */
export const sealOf = (id: string) => Buffer.from(`Thoughts before ${id}`).toString("base64");

/** Tells the scripted server's own calls from those that another vendor's model made earlier in the run. */
export const isOwnCall = (id: unknown, vendor: string) => String(id).startsWith(idPrefix(vendor));

const idPrefix = (vendor: string) => (vendor === "mistral" ? "Mi" : `call_${vendor}_`);

function partsOf(request: ModelRequest, answer: Answer) {
  const text = answer.text ?? (answer.json === undefined ? "" : JSON.stringify(answer.json));
  const calls = (answer.calls ?? []).map(({ name, input = {} }) => {
    const id = idPrefix(request.vendor) + String(nextId++).padStart(7, "0");
    return { id, name, input, written: typeof input === "string" ? input : JSON.stringify(input) };
  });
  const quarter = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
  const { usage = { input: quarter(request.body), output: quarter([text, answer.calls]) } } = answer;
  const seal = calls[0] && sealOf(calls[0].id);
  return { id: `answer_${nextId++}`, model: request.model, text, calls, usage, seal };
}

/** By the last word of the request's path. */
export const ANSWER_FORMATS: Record<string, (request: ModelRequest, answer: Answer) => object> = {
  completions(request, answer) {
    const { text, calls, usage, seal, ...head } = partsOf(request, answer);
    const tool_calls = calls.map(({ id, name, written }) => {
      return { id, type: "function", function: { name, arguments: written } };
    });
    const reasoning_content = request.vendor === "deepseek" ? seal : undefined;
    const message = { role: "assistant", content: text || null, reasoning_content, tool_calls };
    const finish_reason = answer.cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop";
    return {
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage: usage && {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
      },
    };
  },
  responses(request, answer) {
    const { text, calls, usage, seal, ...head } = partsOf(request, answer);
    const content = [{ type: "output_text", text, annotations: [] }];
    const asked = (request.body.include as string[] | undefined)?.includes("reasoning.encrypted_content");
    const reasoning = { type: "reasoning", id: `rs_${calls[0]?.id}`, summary: [] };
    return {
      ...head,
      created_at: 0,
      incomplete_details: answer.cutOff ? { reason: "max_output_tokens" } : null,
      output: [
        ...(seal ? [{ ...reasoning, encrypted_content: asked ? seal : undefined }] : []),
        ...(text ? [{ type: "message", id: head.id, role: "assistant", content }] : []),
        ...calls.map(({ id, name, written }) => {
          return { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: written };
        }),
      ],
      usage: usage && { input_tokens: usage.input, output_tokens: usage.output },
    };
  },
  messages(request, answer) {
    const asTool = jsonTool(request.body) && answer.json !== undefined;
    const given = asTool ? { usage: answer.usage, calls: [{ name: "json", input: answer.json }] } : answer;
    const { text, calls, usage, seal, ...head } = partsOf(request, given);
    return {
      ...head,
      type: "message",
      role: "assistant",
      content: [
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
      ],
      stop_reason: answer.cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
      usage: { input_tokens: usage?.input ?? 0, output_tokens: usage?.output ?? 0 },
    };
  },
  generateContent(request, answer) {
    const { text, calls, usage, seal } = partsOf(request, answer);
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, name, input }, at) => {
        return { functionCall: { id, name, args: input }, thoughtSignature: at === 0 ? seal : undefined };
      }),
    ];
    return {
      candidates: [{ content: { role: "model", parts }, finishReason: answer.cutOff ? "MAX_TOKENS" : "STOP" }],
      usageMetadata: usage ? { promptTokenCount: usage.input, candidatesTokenCount: usage.output } : undefined,
    };
  },
  chat(request, answer) {
    const { text, calls, usage, model } = partsOf(request, answer);
    const tool_calls = calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }));
    return {
      model,
      created_at: new Date(0).toISOString(),
      message: { role: "assistant", content: text, tool_calls },
      done: true,
      done_reason: answer.cutOff ? "length" : "stop",
      prompt_eval_count: usage?.input,
      eval_count: usage?.output,
    };
  },
};
