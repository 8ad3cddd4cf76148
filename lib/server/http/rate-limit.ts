import type { MiddlewareHandler } from "hono";
import { overLimit } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { callerReader } from "./client-address.ts";
import type { ApiEnv } from "./env.ts";

/** How many callers' worth one address may send, when it may be a proxy. */
const CALLERS_PER_ADDRESS = 10;

/** For a route that needs no login. Each process counts in memory, so that a flood never reaches the database. */
export function limitRate(store: Store, perMinute: number): MiddlewareHandler<ApiEnv> {
  const callerOf = callerReader(store.config.env);
  const counts = new Map<string, number>();
  let startedAt = 0;
  return (context, next) => {
    if (Math.abs(Date.now() - startedAt) >= MINUTE) {
      counts.clear();
      startedAt = Date.now();
    }
    const { address, own = address } = callerOf(context);
    const limits = Object.entries({ [`own ${own}`]: perMinute, [address]: perMinute * CALLERS_PER_ADDRESS });
    if (limits.some(([key, limit]) => (counts.get(key) ?? 0) >= limit)) {
      throw overLimit(
        "too-many-requests",
        "There have been too many requests from your address.",
        "Try again in a minute.",
        { values: { retryAt: startedAt + MINUTE } },
      );
    }
    for (const [key] of limits) counts.set(key, (counts.get(key) ?? 0) + 1);
    return next();
  };
}
