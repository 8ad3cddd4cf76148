"use client";

import { type DehydratedState, HydrationBoundary, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";

/** Going back, or a change of access, mounts a page again with the answers that it first came with. */
const used = new WeakSet<DehydratedState>();

/** Puts the answers that came with a page into the query cache, once. */
export function FirstData({ state, children }: { state: DehydratedState; children: ReactNode }) {
  const cache = useQueryClient().getQueryCache();
  useEffect(() => {
    used.add(state);
    for (const { queryHash } of state.queries) {
      const query = cache.get(queryHash);
      // No event would keep an answer fresh that the screen did not take.
      if (query?.getObserversCount() === 0) cache.remove(query);
      // Hydrating gave it the default lifetime, which a query's own options can only lengthen.
      else if (query?.options.gcTime === 0) query.gcTime = 0;
    }
  }, [cache, state]);
  return <HydrationBoundary state={used.has(state) ? undefined : state}>{children}</HydrationBoundary>;
}
