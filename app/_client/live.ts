"use client";

import { type Query, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

export type Topic = "inbox" | "mailboxes" | "flows" | "settings" | "progress" | "accounts";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: { live: Topic[] };
  }
}

/** A backlog publishes hundreds of changes a second, so refetching pauses this long between rounds. */
const PAUSE = 300;

/**
 * Follows the server's events, and refetches every query that asked for their topic.
 * Calls `checkAccess` whenever the person's session, role or mailboxes may have changed.
 */
export function useLiveUpdates(checkAccess: () => void): void {
  const queries = useQueryClient();
  useEffect(() => {
    const changed = new Set<string>();
    let source: EventSource | undefined;
    let retry: number | undefined;
    let busy = false;

    async function refetch() {
      if (busy) return;
      busy = true;
      while (changed.size > 0) {
        const topics = new Set(changed);
        changed.clear();
        const predicate = ({ meta }: Query) =>
          meta?.live.some((topic) => topics.has(topic) || topics.has("*")) ?? false;
        // A first fetch is not started again, and may have left before the change.
        const early = queries.isFetching({ predicate: (query) => predicate(query) && query.state.data === undefined });
        await queries.invalidateQueries({ predicate });
        if (early > 0) for (const topic of topics) changed.add(topic);
        await new Promise((resolve) => setTimeout(resolve, PAUSE));
      }
      busy = false;
    }

    function notice(topic: string) {
      if (topic === "accounts") checkAccess();
      changed.add(topic);
      void refetch();
    }

    // A browser allows six connections to a host, so hidden tabs give theirs up.
    function connect() {
      clearTimeout(retry);
      source?.close();
      if (document.hidden) return;
      source = new EventSource("/api/events");
      source.onmessage = (event) => notice(JSON.parse(event.data).topic);
      source.onopen = () => {
        checkAccess();
        // Whatever changed before the stream was open has told nobody.
        notice("*");
      };
      source.onerror = () => {
        // The stream ends with the session, and its refusal cannot be told from a lost connection.
        checkAccess();
        source?.close();
        retry = window.setTimeout(connect, 2000);
      };
    }

    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      clearTimeout(retry);
      source?.close();
      document.removeEventListener("visibilitychange", connect);
    };
  }, [queries, checkAccess]);
}
