import type { Address } from "../address.ts";

const begunFrom = new Map<string, Address>();

/** A new mail interrupts other work, so its conversation remembers where in the inbox it was begun. */
export function rememberWayBack(conversationId: string): void {
  const query = new URLSearchParams(location.search);
  begunFrom.set(conversationId, {
    place: query.get("place") ?? undefined,
    conversation: query.get("conversation") ?? undefined,
  });
}

export function takeWayBack(conversationId: string): Address | undefined {
  const way = begunFrom.get(conversationId);
  begunFrom.delete(conversationId);
  return way;
}
