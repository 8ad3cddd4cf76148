import { Hono } from "hono";
import { AGENT_SCOPES } from "../auth/actor.ts";
import { accessOf, browserAssistantOf } from "../auth/oauth/connections.ts";
import { issuerOf } from "../auth/oauth/protocol.ts";
import { perStore, type Store } from "../db/store.ts";
import { challenge } from "../mcp/challenge.ts";
import { connectionInstructions } from "../mcp/instructions.ts";
import type { ApiEnv } from "./env.ts";
import { bodyOf, limitBody } from "./input.ts";

/** Room for the largest flow. */
const limitCall = limitBody(4 * 1024);

/** The SDK and the tools are loaded by the first assistant that calls. */
const mcpFor = perStore(async (store) => (await import("../mcp/server.ts")).createMcp(store));

/** /mcp takes OAuth access tokens alone: neither a cookie nor an API token opens it. */
export function mcpRoutes(store: Store) {
  const routes = new Hono<ApiEnv>();
  routes.get("/llms.txt", (context) => context.text(connectionInstructions(issuerOf(store))));
  routes.use("/mcp/*", async (context, next) => {
    const origin = context.req.header("origin");
    if (origin === undefined || origin === issuerOf(store)) return next();
    const error = { code: -32000, message: "Requests from another site's page are refused." };
    return context.json({ jsonrpc: "2.0", id: null, error }, 403);
  });
  routes.all("/mcp/public", limitBody(16), async ({ req }) => (await mcpFor(store)).answerAnybody(req.raw));
  routes.on("ALL", ["/mcp", "/mcp/"], async ({ req }) => {
    const token = req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
    const access = token ? await accessOf(store, token) : undefined;
    if (!access) return challenge(store, token ? "invalid_token" : undefined, AGENT_SCOPES);
    return (await mcpFor(store)).answer(req.raw, access);
  });
  return routes;
}

/** The same tools for WebMCP. They come with the person's session, and run with an assistant's rights. */
export function pageToolRoutes(store: Store) {
  const routes = new Hono<ApiEnv>();
  const toolbox = () => import("../mcp/toolbox.ts");
  routes.post("/", async (context) =>
    context.json((await toolbox()).toolsFor(browserAssistantOf(context.get("actor")))),
  );
  routes.post("/:name", limitCall, async (context) => {
    const call = { store, actor: browserAssistantOf(context.get("actor")) };
    return context.json(await (await toolbox()).callTool(context.req.param("name"), await bodyOf(context), call));
  });
  return routes;
}
