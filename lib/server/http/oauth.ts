import { type Context, Hono } from "hono";
import { authenticateClient, registerClient } from "#features/assistants/oauth/clients.ts";
import { redeem, revoke } from "#features/assistants/oauth/grants.ts";
import {
  OAuthRefusal,
  refuseRepeatedParameters,
  resourceMetadata,
  serverMetadata,
} from "#features/assistants/oauth/protocol.ts";
import { HOUR, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { bodyOf, LARGEST_BODY, limitBody, withoutNul } from "./body.ts";
import { callerReader } from "./client-address.ts";
import type { ApiEnv } from "./env.ts";
import { errorResponse } from "./problems.ts";

/** The OAuth server in front of /mcp. It reads no cookie; its authorization endpoint is the page /consent. */
export function oauthRoutes(store: Store) {
  const callerOf = callerReader(store.config.env);
  const routes = new Hono<ApiEnv>();
  routes.onError((error) => (error instanceof OAuthRefusal ? refusalResponse(error) : errorResponse(error)));

  for (const path of ["/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"])
    routes.get(path, (context) => context.json(resourceMetadata(store)));
  routes.get("/.well-known/oauth-authorization-server", (context) => context.json(serverMetadata(store)));

  routes.use("/api/oauth/*", limitBody(LARGEST_BODY.withoutLogin));
  routes.post("/api/oauth/register", async (context) => {
    const { address, own = address } = callerOf(context);
    return context.json(await registerClient(store, await bodyOf(context).catch(() => null), own), 201);
  });
  routes.post("/api/oauth/token", async (context) =>
    context.json(await redeem(store, ...(await fromClient(context))), 200, { "cache-control": "no-store" }),
  );
  routes.post("/api/oauth/revoke", async (context) => {
    await revoke(store, ...(await fromClient(context)));
    return context.body(null);
  });

  async function fromClient({ req }: Context): Promise<[clientId: string, form: URLSearchParams]> {
    const form = new URLSearchParams(await req.text());
    refuseRepeatedParameters(form);
    const basic = req.header("authorization")?.match(/^Basic +(.+)$/i)?.[1] ?? "";
    const [user = "", password = ""] = Buffer.from(basic, "base64").toString().split(":");
    const id = withoutNul(form.get("client_id") ?? user);
    await authenticateClient(store, id, form.get("client_secret") ?? password);
    return [id, form];
  }

  return routes;
}

function refusalResponse({ code, message, status }: OAuthRefusal): Response {
  const response = Response.json({ error: code, error_description: message }, { status });
  if (status === 401) response.headers.set("www-authenticate", 'Basic realm="Sortroom"');
  if (status === 429) response.headers.set("retry-after", String(HOUR / SECOND));
  return response;
}
