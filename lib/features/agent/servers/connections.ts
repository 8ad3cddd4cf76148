import type { MCPClient, MCPClientConfig } from "@ai-sdk/mcp";
import { isSortroomError, messageOf, notFound, SortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import type { ServerTool, ToolServer } from "../schema.ts";
import { commandServers } from "./config-file.ts";
import { fetchFor } from "./fetch.ts";
import { signedInFetch } from "./signed-in-fetch.ts";

const CONNECT_TIMEOUT = 15 * SECOND;
const MOST_TOOLS = 1000;

export interface Connection {
  client: MCPClient;
  tools: Omit<ServerTool, "policy">[];
}

export type ToolConnections = ReturnType<typeof toolConnections>;

/** A run's connections. They are its own, so that no server's session carries one customer's state to another. */
export function toolConnections() {
  const opened = new Map<string, Connection>();
  return {
    async open(store: Store, server: ToolServer): Promise<Connection> {
      const connection = opened.get(server.name) ?? (await connect(store, server));
      opened.set(server.name, connection);
      return connection;
    },
    close: () => Promise.allSettled([...opened.values()].map(({ client }) => client.close())),
  };
}

async function connect(store: Store, server: ToolServer): Promise<Connection> {
  const { createMCPClient } = await import("@ai-sdk/mcp");
  const options = { timeout: CONNECT_TIMEOUT };
  let client: MCPClient | undefined;
  try {
    const transport = await transportFor(store, server);
    client = await createMCPClient({
      transport,
      clientName: "Sortroom",
      initializationOptions: options,
      maxRetries: 0,
    });
    const tools: Connection["tools"] = [];
    for (let cursor: string | undefined, pages = 0; pages === 0 || (cursor && pages < 100); pages++) {
      const page = await client.listTools({ params: cursor ? { cursor } : undefined, options });
      tools.push(
        ...page.tools.map(({ name, description = "", inputSchema }) => ({ name, description, schema: inputSchema })),
      );
      cursor = page.nextCursor;
    }
    return { client, tools: tools.slice(0, MOST_TOOLS) };
  } catch (error) {
    await client?.close().catch(() => {});
    throw connectionFailure(store, server, error);
  }
}

async function transportFor(store: Store, server: ToolServer): Promise<MCPClientConfig["transport"]> {
  if (server.url === null) {
    const command = commandServers(store.config).get(server.name);
    if (!command) throw notFound("tool server");
    const { Experimental_StdioMCPTransport } = await import("@ai-sdk/mcp/mcp-stdio");
    return new Experimental_StdioMCPTransport({ ...command, stderr: "ignore" });
  }
  const http = { type: "http", url: server.url, redirect: "error", fetch: fetchFor(store, server.url) } as const;
  if (server.auth === "none") return http;
  if (server.auth === "oauth") return { ...http, fetch: signedInFetch(store, server) };
  const token = store.vault.open(server.secret ?? "");
  if (!token) throw needsSignIn(server);
  return { ...http, headers: { authorization: `Bearer ${token}` } };
}

export function connectionFailure(store: Store, server: ToolServer, error: unknown): SortroomError {
  if (isSortroomError(error)) return error;
  if (/\b40[13]\b|unauthorized/i.test(messageOf(error))) return needsSignIn(server);
  const token = server.auth === "token" && store.vault.open(server.secret ?? "");
  const said = messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
  const details = clip(oneLine(token ? said.replaceAll(token, "…") : said), 200);
  return new SortroomError("invalid", {
    code: "tool-server-down",
    message: `The tool server "${server.name}" cannot be reached: ${details}`,
    remedy: "Check its address, which usually ends in /mcp, and that it is running.",
    values: { name: server.name, details },
  });
}

function needsSignIn({ name }: ToolServer): SortroomError {
  return new SortroomError("invalid", {
    code: "tool-server-sign-in",
    message: `The tool server "${name}" wants a valid token or sign-in.`,
    remedy: "Enter its token or sign in, in Settings, under Agent tools.",
    values: { name },
  });
}
