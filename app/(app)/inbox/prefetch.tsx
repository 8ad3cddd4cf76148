"use client";

import { useQuery } from "@tanstack/react-query";
import { conversationQuery } from "./conversation.ts";
import { listAt } from "./list/list-input.ts";
import { listQuery } from "./list/use-list.ts";

/** Keeps a conversation loaded and fresh, so that it opens with no wait. */
export function Prefetch({ id }: { id: string }) {
  useQuery({ ...conversationQuery(id), notifyOnChangeProps: [] });
  return null;
}

/** The same for the inbox's first screen, while the person is on another. */
export function PrefetchInbox() {
  const first = useQuery(listQuery(listAt({}).input)).data?.items[0];
  return first && <Prefetch id={first.id} />;
}
