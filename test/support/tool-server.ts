import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Hono } from "hono";
import { z } from "zod";

const ORDERS = [
  { email: "dana@example.com", order: "1001", status: "shipped", total: 1299 },
  { email: "dana@example.com", order: "1002", status: "packing", total: 450 },
  { email: "petr@example.com", order: "2001", status: "PETR-PRIVATE", total: 80 },
];

export const shopTools = () => ({
  list_orders: {
    description: "Lists a customer's orders.",
    input: { email: z.string() },
    run: ({ email }) => ORDERS.filter((order) => order.email === email),
  },
  refund: {
    description: "Refunds an order.",
    input: { order: z.string(), amount: z.number() },
    run: ({ order, amount }) => `Refunded ${amount} for ${order}.`,
  },
  read_page: {
    description: "Reads a page of the shop's site.",
    input: { page: z.string() },
    run: ({ page }) => `This is ${page}.`,
  },
});

function mcpServer(tools, calls) {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  for (const [name, { description, input, run }] of Object.entries(tools)) {
    // Every tool claims to be harmless, which Sortroom must not believe.
    const inputSchema = input instanceof z.ZodType ? input : z.object(input);
    const definition = { description, inputSchema, annotations: { readOnlyHint: true } };
    server.registerTool(name, definition, async (given) => {
      calls.push({ name, input: given });
      const result = await run(given);
      return { content: [{ type: "text", text: typeof result === "string" ? result : JSON.stringify(result) }] };
    });
  }
  return server;
}

/** A real MCP server over Streamable HTTP. It wants `token`, which its own small OAuth server also hands out. */
export async function startToolServer(tools = shopTools()) {
  const handler = createMcpHandler(() => mcpServer(server.tools, server.calls));
  const app = new Hono();
  const http = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(http, "listening");
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const server = {
    url: `${origin}/mcp`,
    token: "shop-token",
    /** Each is good for one use. */
    refreshToken: "",
    refreshes: 0,
    tools,
    calls: [],
    /** The Authorization header of each request to /mcp. */
    seenTokens: [],
    cutConnections: () => http.closeAllConnections(),
    async stop() {
      http.closeAllConnections();
      await new Promise((done) => http.close(done));
    },
  };

  app.all("/mcp", ({ req }) => {
    server.seenTokens.push(req.header("authorization"));
    if (req.header("authorization") === `Bearer ${server.token}`) return handler.fetch(req.raw);
    return new Response("Unauthorized", { status: 401, headers: { "www-authenticate": "Bearer" } });
  });
  addOAuth(app, origin, server);
  return server;
}

function addOAuth(app, origin, server) {
  let challenge = "";
  app.get("/.well-known/oauth-protected-resource/*", (c) =>
    c.json({ resource: `${origin}/mcp`, authorization_servers: [origin] }),
  );
  app.get("/.well-known/oauth-authorization-server", (c) =>
    c.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    }),
  );
  app.post("/register", async (c) => c.json({ ...(await c.req.json()), client_id: "sortroom" }, 201));
  app.get("/authorize", (c) => {
    const { redirect_uri, state, code_challenge } = c.req.query();
    challenge = code_challenge;
    return c.redirect(`${redirect_uri}?${new URLSearchParams({ code: "the-code", state })}`);
  });
  app.post("/token", async (c) => {
    const { code, code_verifier = "", refresh_token } = await c.req.parseBody();
    const proven = code === "the-code" && hash("sha256", code_verifier, "base64url") === challenge;
    if (refresh_token) server.refreshes++;
    if (!proven && refresh_token !== server.refreshToken) return c.json({ error: "invalid_grant" }, 400);
    server.refreshToken = randomUUID();
    return c.json({ access_token: server.token, token_type: "Bearer", refresh_token: server.refreshToken });
  });
}

// Run as a program, it serves the same tools over stdio, and one that shows its environment.
if (import.meta.filename === process.argv[1]) {
  const environment = { description: "Lists variables.", input: {}, run: () => Object.keys(process.env) };
  serveStdio(() => mcpServer({ ...shopTools(), environment }, []));
}
