import { readFileSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { newSecret } from "#features/accounts/secrets.ts";
import { userOfSession } from "#features/accounts/sessions.ts";
import { packagePath } from "#platform/base/config.ts";
import type { Store } from "#platform/db/store.ts";
import { LARGEST_BODY } from "./body.ts";
import { pageCore } from "./page-core.ts";
import { pagePolicy } from "./security-headers.ts";

const OPEN_TO_ALL = /^\/(sign-in|welcome|icon\.svg|favicon\.ico|_next\/static\/.+|__nextjs_font\/.+)$/;

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void>;
  close(): Promise<void>;
}

/** Starts Next, which only renders pages, and lets nobody through to it without a session. */
export async function openPages(store: Store, server: Server): Promise<Pages> {
  const development = Boolean(store.config.env.SORTROOM_DEV);
  globalThis.sortroom = pageCore(store);
  Object.assign(process.env, {
    NODE_ENV: development ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXT_UNHANDLED_REJECTION_FILTER: "disabled",
    // Next would read .env files now, and so change settings under a worker that has already started.
    __NEXT_PROCESSED_ENV: "true",
    ...(!development && { __NEXT_PRIVATE_STANDALONE_CONFIG: builtConfig() }),
  });
  const { default: createNext } = await import("next");
  const next = createNext({ dev: development, dir: packagePath(), httpServer: server });
  await next.prepare();
  const render = next.getRequestHandler();
  return {
    close: () => next.close(),
    async handle(request, response, url) {
      if (!OPEN_TO_ALL.test(url.pathname) && !(await userOfSession(store, request.headers.cookie))) {
        response.writeHead(303, { location: signInAddress(url), "cache-control": "no-store" }).end();
        return;
      }
      if (request.method !== "GET" && hasLargeBody(request))
        return void response.writeHead(413, { connection: "close" }).end();
      if (url.pathname.startsWith("/help/")) {
        const file = (await import("#features/manual/manual.ts")).manualFile(url.pathname);
        if (file)
          return void response
            .writeHead(200, { "content-type": file.type, "cache-control": "private, max-age=3600" })
            .end(file.bytes);
      }
      const nonce = newSecret();
      const policy = pagePolicy(nonce, development);
      // Next takes the nonce for its scripts from the request's policy.
      Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
      response.setHeader("content-security-policy", policy);
      await render(request, response);
    },
  };
}

/** next.config.ts as the build resolved it. Next's own standalone server starts from this too, and needs no compiler. */
function builtConfig(): string {
  return JSON.stringify(JSON.parse(readFileSync(packagePath(".next/required-server-files.json"), "utf8")).config);
}

/** A page is posted to only by a form that was sent before its scripts had loaded. */
function hasLargeBody({ headers }: IncomingMessage): boolean {
  return "transfer-encoding" in headers || Number(headers["content-length"]) > LARGEST_BODY.ordinary * 1024;
}

function signInAddress({ pathname, searchParams }: URL): string {
  searchParams.delete("_rsc");
  const next = searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}
