import { type Context, Hono } from "hono";
import { type Operation, onlyReads } from "#core/operations/operation.ts";
import type { Store } from "#platform/db/store.ts";
import { OPERATIONS, perform } from "#server/operations/perform.ts";
import { bodyOf, LARGEST_BODY, limitBody, withoutNul } from "./body.ts";
import { downloadResponse, isDownload } from "./download.ts";
import type { ApiEnv } from "./env.ts";
import { queryOf } from "./input.ts";

/** Every operation at /call/NAME, for the pages, and the public ones at their routes under /v1. */
export function operationRoutes(store: Store) {
  const routes = new Hono<ApiEnv>();
  const add = (method: string, path: string, name: string, operation: Operation) =>
    routes.on(
      method,
      path,
      (context, next) =>
        operation.upload
          ? next()
          : limitBody(LARGEST_BODY[operation.largeBody ? "longText" : "ordinary"])(context, next),
      (context) => answer(store, name, operation, context),
    );
  for (const [name, operation] of OPERATIONS) {
    add("POST", `/call/${name}`, name, operation);
    if (onlyReads(operation)) add("GET", `/call/${name}`, name, operation);
  }
  for (const { name, operation, method, path } of publicRoutes()) add(method, `/v1${path}`, name, operation);
  return routes;
}

/** Fixed segments come before parameters, so that /flows/schema is not taken for a flow's id. */
export function publicRoutes() {
  const order = (path: string) => path.replaceAll(":", "~");
  return [...OPERATIONS]
    .flatMap(([name, operation]) => {
      const [method, path] = operation.route?.split(" ") ?? [];
      return method && path ? [{ name, operation, method, path }] : [];
    })
    .toSorted((one, other) => (order(one.path) < order(other.path) ? -1 : 1));
}

async function answer(store: Store, name: string, operation: Operation, context: Context<ApiEnv>): Promise<Response> {
  const { req } = context;
  const body = operation.upload || req.method === "GET" ? {} : await bodyOf(context);
  const inPath = Object.entries(req.param()).map(([key, value]) => [key, withoutNul(value)]);
  const input = { ...queryOf(context, operation), ...body, ...Object.fromEntries(inPath) };
  const upload = operation.upload ? (req.raw.body ?? undefined) : undefined;
  const output = await perform(name, input, { store, actor: context.get("actor"), upload });
  return isDownload(output) ? downloadResponse(output) : Response.json(output ?? null);
}
