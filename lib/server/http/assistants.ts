import { type Context, Hono } from "hono";
import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import { type Access, accessOf, browserAssistantOf } from "#features/assistants/oauth/connections.ts";
import { issuerOf } from "#features/assistants/oauth/protocol.ts";
import { refuseComplexJson } from "#platform/base/json.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { challenge } from "#server/mcp/challenge.ts";
import { connectionInstructions } from "#server/mcp/instructions.ts";
import { bodyOf, LARGEST_BODY, limitBody } from "./body.ts";
import type { ApiEnv } from "./env.ts";
import { limitRate } from "./rate-limit.ts";

/** A call may carry a whole flow. */
const limitCall = limitBody(LARGEST_BODY.longText);

const PUBLIC_CALLS_A_MINUTE = 60;

/** The SDK and the tools are loaded by the first assistant that calls. */
const mcpFor = perStore(async (store) => (await import("#server/mcp/server.ts")).createMcp(store));

/** /mcp takes OAuth access tokens alone: neither a cookie nor an API token opens it. */
export function mcpRoutes(store: Store) {
  const routes = new Hono<ApiEnv & { Variables: { access: Access } }>();
  routes.get("/llms.txt", (context) => context.text(connectionInstructions(issuerOf(store))));
  routes.use("/mcp/*", async (context, next) => {
    const origin = context.req.header("origin");
    if (origin === undefined || origin === issuerOf(store)) return next();
    const error = { code: -32000, message: "Requests from another site's page are refused." };
    return context.json({ jsonrpc: "2.0", id: null, error }, 403);
  });
  routes.all(
    "/mcp/public",
    limitRate(store, PUBLIC_CALLS_A_MINUTE),
    limitBody(LARGEST_BODY.withoutLogin),
    async (context) => (await mcpFor(store)).answerAnybody(await checkedRequest(context)),
  );
  routes.on(
    "ALL",
    ["/mcp", "/mcp/"],
    async (context, next) => {
      const token = context.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
      const access = token ? await accessOf(store, token) : undefined;
      if (!access) return challenge(store, token ? "invalid_token" : undefined, ASSISTANT_SCOPES);
      context.set("access", access);
      return next();
    },
    limitCall,
    async (context) => (await mcpFor(store)).answer(await checkedRequest(context), context.get("access")),
  );
  return routes;
}

/** The SDK parses whatever it is given. */
async function checkedRequest({ req }: Context): Promise<Request> {
  if (req.method !== "POST") return req.raw;
  const body = await req.text();
  refuseComplexJson(body);
  return new Request(req.url, { method: "POST", headers: req.raw.headers, signal: req.raw.signal, body });
}

/** The same tools for WebMCP. They come with the person's session, and run with an assistant's rights. */
export function pageToolRoutes(store: Store) {
  const routes = new Hono<ApiEnv>();
  const toolbox = () => import("#server/mcp/toolbox.ts");
  routes.post("/", async (context) =>
    context.json((await toolbox()).toolsFor(browserAssistantOf(context.get("actor")))),
  );
  routes.post("/:name", limitCall, async (context) => {
    const call = { store, actor: browserAssistantOf(context.get("actor")) };
    return context.json(await (await toolbox()).callTool(context.req.param("name"), await bodyOf(context), call));
  });
  return routes;
}
