// biome-ignore-all lint/suspicious/noExplicitAny: three providers' raw JSON
import type { IncomingMessage } from "node:http";
import type { Answer, ModelRequest } from "./model-server.ts";

const flat = (content: any): string =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part: any) => part.text ?? flat(part.content)).join("\n");

export function readRequest({ url = "", headers }: IncomingMessage, body: any): ModelRequest {
  const messages: any[] = body.messages ?? body.input ?? [];
  const having = (...roles: string[]) => messages.filter(({ role }) => roles.includes(role));
  const schema =
    body.response_format?.json_schema?.schema ??
    body.text?.format?.schema ??
    body.output_config?.format?.schema ??
    jsonTool(body)?.input_schema;
  return {
    path: url,
    key: headers.authorization?.replace("Bearer ", "") ?? headers["x-api-key"]?.toString(),
    model: body.model,
    system: flat(body.system ?? having("system", "developer")[0]?.content),
    user: flat(having("user").at(-1)?.content),
    text: [flat(body.system), ...messages.map((message) => flat(message.content ?? message.output))].join("\n"),
    tools: jsonTool(body) ? [] : (body.tools ?? []).map((tool: any) => tool.function?.name ?? tool.name),
    results: messages
      .flatMap((message) => [message, ...(Array.isArray(message.content) ? message.content : [])])
      .filter(({ role, type }) => role === "tool" || type === "tool_result" || type === "function_call_output")
      .map((result) => flat(result.content ?? result.output)),
    schema,
    critic: Boolean(schema?.properties?.answersTheMail),
    body,
  };
}

/** How the SDK asks an Anthropic model without native structured output for JSON. */
const jsonTool = (body: any) => body.tools?.find((tool: any) => tool.name === "json");

let nextId = 0;

function partsOf(request: ModelRequest, answer: Answer) {
  const text = answer.text ?? (answer.json === undefined ? "" : JSON.stringify(answer.json));
  const calls = (answer.calls ?? []).map(({ name, input = {} }) => {
    return { id: `call_${nextId++}`, name, input, written: typeof input === "string" ? input : JSON.stringify(input) };
  });
  const quarter = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
  const { usage = { input: quarter(request.body), output: quarter([text, answer.calls]) } } = answer;
  return { id: `answer_${nextId++}`, model: request.model, text, calls, usage };
}

/** By the last part of the request's path. */
export const ANSWER_FORMATS: Record<string, (request: ModelRequest, answer: Answer) => object> = {
  completions(request, answer) {
    const { text, calls, usage, ...head } = partsOf(request, answer);
    const tool_calls = calls.map(({ id, name, written }) => {
      return { id, type: "function", function: { name, arguments: written } };
    });
    const message = { role: "assistant", content: text || null, tool_calls };
    return {
      ...head,
      choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: usage && { prompt_tokens: usage.input, completion_tokens: usage.output },
    };
  },
  responses(request, answer) {
    const { text, calls, usage, ...head } = partsOf(request, answer);
    const content = [{ type: "output_text", text, annotations: [] }];
    return {
      ...head,
      created_at: 0,
      output: [
        ...(text ? [{ type: "message", id: head.id, role: "assistant", content }] : []),
        ...calls.map(({ id, name, written }) => ({ type: "function_call", id, call_id: id, name, arguments: written })),
      ],
      usage: usage && { input_tokens: usage.input, output_tokens: usage.output },
    };
  },
  messages(request, answer) {
    const asTool = jsonTool(request.body) && answer.json !== undefined;
    const given = asTool ? { usage: answer.usage, calls: [{ name: "json", input: answer.json }] } : answer;
    const { text, calls, usage, ...head } = partsOf(request, given);
    return {
      ...head,
      type: "message",
      role: "assistant",
      content: [
        ...(text ? [{ type: "text", text }] : []),
        ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
      ],
      stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
      usage: { input_tokens: usage?.input ?? 0, output_tokens: usage?.output ?? 0 },
    };
  },
};
