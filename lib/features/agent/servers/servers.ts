import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { isSortroomError, notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type ToolPolicy, type ToolServer, toolServers } from "../schema.ts";
import { commandServers } from "./config-file.ts";
import { toolConnections } from "./connections.ts";

export const UNCHECKED = { problem: null, checkedAt: null, tools: [], mailboxIds: null };
const NEEDS_APPROVAL: ToolPolicy = { readOnly: false, pin: null, public: false, disabled: false };

/** A server's own hints count for nothing: only an administrator can free a tool from approval. */
export function runsFreely(policy: ToolPolicy): boolean {
  return policy.readOnly && (policy.pin !== null || policy.public);
}

/** Those added in the browser, and those in the configuration file, which wins a clash of names. */
export async function allServers(store: Store): Promise<ToolServer[]> {
  const commands = commandServers(store.config);
  const rows = await store.db.select().from(toolServers).orderBy(toolServers.name);
  const programs = [...commands.keys()].map(
    (name): ToolServer =>
      rows.find((row) => row.name === name && row.url === null) ?? {
        name,
        url: null,
        auth: "none",
        secret: null,
        ...UNCHECKED,
      },
  );
  return [...rows.filter(({ name, url }) => url !== null && !commands.has(name)), ...programs];
}

export async function serverNamed(store: Store, name: string): Promise<ToolServer> {
  const server = (await allServers(store)).find((candidate) => candidate.name === name);
  if (!server) throw notFound("tool server");
  return server;
}

/** Reads the server's tools again. A new tool, or one whose arguments have changed, needs approval. */
export async function refreshServer(store: Store, name: string): Promise<ToolServer> {
  const asked = await serverNamed(store, name);
  const connections = toolConnections();
  const found = await connections
    .open(store, asked)
    .catch((error) => (isSortroomError(error) ? error : Promise.reject(error)))
    .finally(connections.close);
  return changeServer(store, name, (server) => {
    if (server.url !== asked.url) return server;
    if (isSortroomError(found)) return { ...server, problem: found.problem };
    const tools = found.tools.map((tool) => {
      const { schema, policy = NEEDS_APPROVAL } = server.tools.find((known) => known.name === tool.name) ?? {};
      return {
        ...tool,
        policy: isDeepStrictEqual(schema, tool.schema) ? policy : { ...NEEDS_APPROVAL, disabled: policy.disabled },
      };
    });
    return { ...server, tools, problem: null, checkedAt: Date.now() };
  });
}

export function changeServer(store: Store, name: string, change: (server: ToolServer) => ToolServer) {
  return store.transaction(async () => saveServer(store, change(await serverNamed(store, name))), "tool-servers");
}

export async function saveServer(store: Store, server: ToolServer): Promise<ToolServer> {
  await store.db.insert(toolServers).values(server).onConflictDoUpdate({ target: toolServers.name, set: server });
  await store.publish("settings", "tool-servers");
  return server;
}

export async function removeServer(store: Store, name: string): Promise<void> {
  await store.db.delete(toolServers).where(eq(toolServers.name, name));
  await store.publish("settings", "tool-servers");
}
