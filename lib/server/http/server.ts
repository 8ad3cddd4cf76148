import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { conflict, messageOf } from "#platform/base/errors.ts";
import { log } from "#platform/base/log.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { API_PATH, createApi } from "./api.ts";
import { openPages } from "./pages.ts";
import { setSecurityHeaders } from "./security-headers.ts";

/** How long requests in flight get to finish when the server stops. */
const GRACE = 3 * SECOND;

/** Takes the port first, so that a busy one is reported before any mail is touched. Answers 503 until `serve`. */
export async function listen(host: string, port: number): Promise<{ server: Server; url: string }> {
  // Outlasts the minute for which proxies keep a connection, so they never write to one that is closing.
  const server = createServer({ keepAliveTimeout: 75 * SECOND }, (_request, response) => {
    response.writeHead(503, { "retry-after": "1", refresh: "1" }).end("Sortroom is starting.\n");
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw conflict(
      "cannot-listen",
      `Sortroom cannot listen on ${host}, port ${port} (${messageOf(error)}).`,
      "Stop the program that uses the port, or choose another with --port or --host.",
    );
  });
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  return { server, url: `http://${name}:${(server.address() as AddressInfo).port}` };
}

/** The API answers at once; pages wait for Next. Resolves, with how to stop, when both are up. */
export async function serve(store: Store, server: Server): Promise<() => Promise<void>> {
  let up = false;
  const api = getRequestListener(createApi(store, () => up).fetch, { overrideGlobalObjects: false });
  const pages = openPages(store, server);
  const inFlight = new Set<Promise<void>>();

  async function route(request: IncomingMessage, response: ServerResponse) {
    setSecurityHeaders(response, store.config.url);
    const url = request.url?.startsWith("/") ? URL.parse(`http://localhost${request.url}`) : null;
    if (!url) return void response.writeHead(400).end();
    if (!API_PATH.test(url.pathname)) return (await pages).handle(request, response, url);
    response.setHeader("cache-control", "no-store");
    // A refused body stays half read, and its connection would be closed under the caller's next request.
    response.once("finish", () => request.removeAllListeners("data").resume());
    return api(request, response);
  }

  server.removeAllListeners("request").on("request", (request, response) => {
    const answer = route(request, response)
      .catch((error) => {
        log.error({ error }, "page failed");
        if (!response.headersSent) response.writeHead(500);
        response.end();
      })
      .finally(() => inFlight.delete(answer));
    // An event stream never finishes.
    if (request.url !== "/api/events") inFlight.add(answer);
  });
  await pages;
  up = true;

  return async () => {
    up = false;
    server.close();
    await Promise.race([Promise.all(inFlight), sleep(GRACE, null, { ref: false })]);
    server.closeAllConnections();
    await (await pages).close();
  };
}
