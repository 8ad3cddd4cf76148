import type { Store } from "#platform/db/store.ts";
import { guardedFetch } from "#platform/net/fetch.ts";

const LARGEST_ANSWER = 8 * 1024 * 1024;

/** An administrator typed the server's own address, so it may be private. Any other is one that the server named. */
export function fetchFor(store: Store, serverUrl: string): typeof fetch {
  return (input, init) => {
    const trusted = new URL(String(input)).origin === new URL(serverUrl).origin;
    // Calls have their own time-outs; a sign-in's requests come with no signal.
    const limits = { maxBytes: LARGEST_ANSWER, timeout: init?.signal ? null : undefined };
    return guardedFetch(store, String(input), { ...init, ...limits, redirect: "manual", trusted });
  };
}
