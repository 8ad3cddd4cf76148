import type { MiddlewareHandler } from "hono";
import { forbidden } from "#platform/base/errors.ts";

/**
 * Refuses a change that another site's page asked the browser to make. Browsers name the asking site on
 * every such request; a request that names none comes from a program, which holds nobody else's cookie.
 */
export function sameOriginOnly(publicUrl: string): MiddlewareHandler {
  const ours = new URL(publicUrl).origin;
  return ({ req }, next) => {
    const site = req.header("sec-fetch-site");
    const origin = req.header("origin");
    const sameHost = origin !== undefined && origin.replace(/^https?:\/\//, "") === req.header("host");
    const fromUs = site ? site === "same-origin" : origin === undefined || origin === ours || sameHost;
    if (fromUs || req.method === "GET" || req.method === "HEAD") return next();
    throw forbidden(
      "foreign-origin",
      "This request came from another site's page.",
      `Open Sortroom at ${ours}, or set SORTROOM_URL to the address that you use.`,
      { values: { url: ours } },
    );
  };
}
