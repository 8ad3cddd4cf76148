import {
  type CallToolResult,
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from "@modelcontextprotocol/server";
import type { Actor, AssistantScope } from "#core/operations/actor.ts";
import { type Access, recordCall } from "#features/assistants/oauth/connections.ts";
import { issuerOf } from "#features/assistants/oauth/protocol.ts";
import { log } from "#platform/base/log.ts";
import type { Store } from "#platform/db/store.ts";
import { cleanedFields } from "#server/http/body.ts";
import { shownProblem } from "#server/http/problems.ts";
import manifest from "../../../package.json" with { type: "json" };
import { challenge } from "./challenge.ts";
import { connectionInstructions } from "./instructions.ts";
import { callTool, TOOLS, toolsFor } from "./toolbox.ts";

const CONNECTION_INSTRUCTIONS: Tool = {
  name: "connection_instructions",
  description: "Says how to connect to this Sortroom and sign in. It reads no data and confirms nothing.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

/** Both endpoints keep no state, and serve the current revision and those of 2025 alike. */
export function createMcp(store: Store) {
  const options = { onerror: (error: Error) => log.debug({ error }, "MCP request refused") };
  const open = createMcpHandler(
    () =>
      serverWith([CONNECTION_INSTRUCTIONS], "Call connection_instructions first.", async (name) => {
        if (name !== CONNECTION_INSTRUCTIONS.name) throw unknownTool();
        return textResult(connectionInstructions(issuerOf(store)));
      }),
    options,
  );

  return {
    answerAnybody: open.fetch,
    /** The handler is made for one request, so that no caller's rights can reach another's. */
    async answer(request: Request, { actor, withheld }: Access): Promise<Response> {
      let lacking: AssistantScope | undefined;
      const instructions = "You read and prepare; only a person approves, sends or publishes. See agent_onboarding.";
      const server = () =>
        serverWith(toolsFor(actor), instructions, (name, input) => {
          lacking ??= withheld.find((scope) => scope === TOOLS.get(name)?.scope);
          return resultOf(store, actor, name, input);
        });
      const response = await createMcpHandler(server, options).fetch(request);
      if (request.headers.get("mcp-method") === "subscriptions/listen") return response;
      // A client of 2025 is answered by a stream that starts before the tool has run, but a refusal needs its status.
      const body = response.body && (await response.arrayBuffer());
      if (lacking) return challenge(store, "insufficient_scope", [...actor.scopes, lacking]);
      return new Response(body, response);
    },
  };
}

function serverWith(
  tools: Tool[],
  instructions: string,
  run: (name: string, input: Record<string, unknown>) => Promise<CallToolResult>,
) {
  const identity = { name: "sortroom", title: "Sortroom", version: manifest.version };
  const server = new Server(identity, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", ({ params }) => run(params.name, params.arguments ?? {}));
  return server;
}

/** A refusal is a result and not a protocol error, so that the model reads its remedy. */
async function resultOf(
  store: Store,
  actor: Actor,
  tool: string,
  input: Record<string, unknown>,
): Promise<CallToolResult> {
  if (!TOOLS.has(tool)) throw unknownTool();
  let result: CallToolResult;
  let failure: string | null = null;
  try {
    const answer = await callTool(tool, cleanedFields(input), { store, actor });
    result = textResult(typeof answer === "string" ? answer : JSON.stringify(answer));
  } catch (error) {
    const { code, message, remedy } = shownProblem(error);
    failure = code;
    result = { ...textResult(JSON.stringify({ error: code, message, remedy })), isError: true };
  }
  await recordCall(store, actor.id, { at: Date.now(), tool, failure });
  return result;
}

const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });
const unknownTool = () => new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no such tool.");
