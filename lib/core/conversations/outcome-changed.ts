import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import type { ConversationEvent } from "./events.ts";

/** These conversations were settled, reopened or given another deadline, with no new message or run to show for it. */
export const outcomeChanged = defineJob<{ conversationIds: string[] }>("outcome-changed");

const BY_HAND: ConversationEvent["type"][] = [
  ...(["closed", "reopened", "undone", "blocked", "unblocked", "problem-solved", "requests-changed"] as const),
  ...(["priority-chosen", "targets-changed"] as const),
];

export async function announceOutcomes(store: Store, events: [id: string, ConversationEvent][]): Promise<void> {
  const conversationIds = events.flatMap(([id, event]) =>
    BY_HAND.includes(event.type) || (event.type === "answered" && !event.automatic) ? id : [],
  );
  if (conversationIds.length > 0) await outcomeChanged.enqueue(store, { conversationIds });
}
