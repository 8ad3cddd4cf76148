import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@ai-sdk/mcp";
import { tool as defineTool, jsonSchema } from "ai";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { isSortroomError, messageOf, SortroomError } from "#platform/base/errors.ts";
import { shortHash } from "#platform/base/hash.ts";
import { isObject } from "#platform/base/json.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { requireServing } from "#platform/db/sharing.ts";
import { eventOn } from "../journal.ts";
import { toolTimeout } from "../limits.ts";
import type { ServerTool, ToolServer } from "../schema.ts";
import { schemaForModel, validatorFor } from "../servers/arguments.ts";
import type { ToolConnections } from "../servers/connections.ts";
import { allServers, refreshServer, runsFreely } from "../servers/servers.ts";
import type { Binding } from "../session.ts";
import { NoAnswer, type Output, ToolFailure, type Tools, traits, wrongArguments } from "./tool.ts";

/** The tools of the servers that a step names, as `server` or `server/tool`. */
export async function serverTools(binding: Binding, wanted: string[], connections: ToolConnections): Promise<Tools> {
  // Sample mail must not reach real systems.
  if (wanted.length === 0 || !isReal(binding.mailbox)) return {};
  const servers = await allServers(binding.store);
  const tools: Tools = {};
  for (const entry of wanted) {
    const [serverName, toolName] = entry.trim().split(/\/(.*)/);
    const known = servers.find(({ name }) => name === serverName?.toLowerCase());
    if (known) requireServing(known, [binding.mailbox.id]);
    const server = known?.checkedAt === null ? await refreshServer(binding.store, known.name) : known;
    const chosen = server?.tools.filter(({ name }) => toolName === undefined || name === toolName) ?? [];
    if (!server || chosen.length === 0) throw new SortroomError("missing", server?.problem ?? noSuchServer(entry));
    for (const tool of chosen.filter(({ policy }) => !policy.disabled && (binding.address || !policy.pin)))
      tools[nameForModel(server.name, tool.name)] = toolFor(binding, connections, server, tool);
  }
  return tools;
}

function toolFor({ store, address }: Binding, connections: ToolConnections, server: ToolServer, tool: ServerTool) {
  const { pin } = tool.policy;
  const pinned = pin ? { [pin]: address } : {};
  const schema = schemaForModel(tool.schema, pin);
  const free = runsFreely(tool.policy);
  const remarks = [pin && "It is about this correspondent.", !free && "A colleague must approve each call."];
  return defineTool({
    description: [clip(tool.description, 1000), ...remarks].filter(Boolean).join(" "),
    ...traits({ kind: free ? "read" : "write", outside: true, pinned }),
    inputSchema: jsonSchema(schema, {
      validate(value) {
        const { error } = validatorFor(schema).safeParse(value);
        if (pin && isObject(value) && Object.hasOwn(value, pin))
          return {
            success: false,
            error: new ToolFailure(`Leave out ${pin}: it is always this correspondent's address.`),
          };
        return error ? { success: false, error: wrongArguments(error, schema) } : { success: true, value };
      },
    }),
    async execute(input, { toolCallId: call, abortSignal: signal, context }): Promise<Output> {
      const { settings, journal } = context.agent;
      const timeout = toolTimeout(settings.limits, journal.events, call);
      const { client, tools } = await connections.open(store, server).catch((error) => {
        throw isSortroomError(error) ? new ToolFailure(`Nothing was run. ${error.problem.message}`) : error;
      });
      // The administrator vouched for the tool as it was: a renamed argument would undo its pin.
      if (!isDeepStrictEqual(tools.find(({ name }) => name === tool.name)?.schema, tool.schema)) {
        await refreshServer(store, server.name);
        throw new ToolFailure("Nothing was run: this tool has changed, and an administrator must look at it again.");
      }
      const approved = eventOn(journal.events, "decision", call) && eventOn(journal.events, "request", call);
      if (approved) await journal.append({ type: "started", call, name: approved.name, input });
      const result = await client
        .callTool({ name: tool.name, arguments: { ...(input as object), ...pinned }, options: { timeout, signal } })
        .catch((error) => {
          throw new (wasRefused(error) ? ToolFailure : NoAnswer)(clip(oneLine(messageOf(error)), 300));
        });
      const text = textOf(result);
      if (result.isError) throw new ToolFailure(text);
      return { text, sources: [{ title: `${server.name}: ${tool.name}`, excerpt: clip(oneLine(text), 200) }] };
    },
  });
}

/** Providers allow 64 letters, digits, dashes and underscores. */
function nameForModel(server: string, tool: string): string {
  const name = `${server}__${tool}`;
  return /^[\w-]{1,64}$/.test(name)
    ? name
    : `${name.replace(/[^\w-]/g, "_").slice(0, 57)}_${shortHash(name).slice(-6)}`;
}

/** JSON-RPC's codes for a bad request, an unknown method and bad arguments, or an HTTP refusal. */
function wasRefused({ code, statusCode = 0 }: { code?: unknown; statusCode?: number }): boolean {
  return (
    [-32600, -32601, -32602].includes(Number(code)) || (statusCode >= 400 && statusCode < 500 && statusCode !== 408)
  );
}

function textOf(result: CallToolResult): string {
  const parts: { type: string; text?: string; resource?: { text?: unknown } }[] = Array.isArray(result.content)
    ? result.content
    : [];
  const texts = parts.map(({ type, text, resource }) => text ?? resource?.text ?? `[${type}, which cannot be shown]`);
  return texts.join("\n") || JSON.stringify(result.structuredContent ?? result.toolResult ?? "No content.");
}

function noSuchServer(name: string) {
  return {
    code: "no-such-tool-server",
    message: `The step uses the tools of "${name}", which do not exist.`,
    remedy: "Add the server in Settings, under Agent tools, or take it off the step.",
    values: { name },
  };
}
