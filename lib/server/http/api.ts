import { Hono } from "hono";
import { health } from "#core/mailboxes/overall-health.ts";
import { identify } from "#features/accounts/identify.ts";
import type { Store } from "#platform/db/store.ts";
import { refusal } from "#server/operations/perform.ts";
import { mcpRoutes, pageToolRoutes } from "./assistants.ts";
import type { ApiEnv } from "./env.ts";
import { streamEvents } from "./events.ts";
import { oauthRoutes } from "./oauth.ts";
import { describeApi } from "./openapi.ts";
import { operationRoutes } from "./operations.ts";
import { errorResponse, problemResponse } from "./problems.ts";
import { sameOriginOnly } from "./same-origin.ts";
import { signInRoutes } from "./sign-in.ts";

/** The paths that this app answers. All others are pages. */
export const API_PATH = /^\/(api|mcp|\.well-known)(\/|$)|^\/(llms\.txt|metrics)$/;

export function createApi(store: Store, isUp: () => boolean = () => true) {
  const api = new Hono<ApiEnv>();
  api.onError(errorResponse);
  api.notFound(() =>
    problemResponse(404, {
      code: "unknown-route",
      message: "There is no such route, or it takes another method.",
      remedy: "See /api/v1/openapi.json.",
    }),
  );

  // For whatever restarts or hides a process: a mailbox's problem is mended in the app, which must stay in reach.
  api.get("/api/live", (context) => context.json({ ok: isUp() }, isUp() ? 200 : 503));
  api.get("/api/health", async (context) => {
    const ok =
      isUp() &&
      (await health(store).then(
        ({ healthy }) => healthy,
        () => false,
      ));
    return context.json({ ok }, ok ? 200 : 503);
  });
  api.get("/metrics", async ({ req }) => {
    const actor = await identify(store, req.raw.headers);
    if (!actor.scopes.includes("read")) throw refusal(actor, "read");
    return (await import("./metrics.ts")).metricsResponse(store, actor);
  });
  api.route("/", mcpRoutes(store));
  api.route("/", oauthRoutes(store));
  api.use("/api/*", sameOriginOnly(store.config.url));
  api.route("/api/auth", signInRoutes(store));

  // Everything below needs a session or a token, and no body is read before that is settled.
  api.use("/api/*", async (context, next) => {
    context.set("actor", await identify(store, context.req.raw.headers));
    await next();
  });
  api.get("/api/events", (context) => streamEvents(store, context));
  api.get("/api/v1/openapi.json", async (context) => context.json(await describeApi(store.config.url)));
  api.route("/api/page-tools", pageToolRoutes(store));
  api.route("/api", operationRoutes(store));
  return api;
}
