import { isForwardByHand } from "#core/outbox/envelope.ts";
import { type OutputOf, operationQuery } from "@/app/_client/index.ts";

export type Conversation = OutputOf<"getConversation">;
export type Message = Conversation["messages"][number];
export type Draft = OutputOf<"editDraft">;
export type Row = OutputOf<"listConversations">["items"][number];

/** Events keep it fresh while it is shown or about to be. It is dropped at once after that, so it never opens stale. */
export function conversationQuery(id: string, mails?: number) {
  return {
    ...operationQuery("getConversation", { id, mails }, ["inbox"]),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  };
}

/** The drafts that wait for a person, decided one at a time: oldest first, but a forward that the viewer is writing leads. */
export function openDrafts({ drafts }: Conversation, viewerId?: string): Draft[] {
  const turnOf = (draft: Draft) =>
    !isForwardByHand(draft) || !draft.unfinished ? 1 : draft.author.id === viewerId ? 0 : 2;
  return drafts
    .filter(({ status }) => status === "pending" || status === "failed" || status === "unknown")
    .sort((a, b) => turnOf(a) - turnOf(b));
}

/** Names exactly what a decision is about. */
export function seen({ id, revision }: { id: string; revision: number }) {
  return { id, revision };
}

export function lastSorting({ run }: Conversation) {
  return run?.trace.findLast(({ categories }) => categories?.length);
}

/** The place in the trace of the last step that would read a note, or -1. */
export function lastWriting({ run }: Conversation): number {
  return run?.trace.findLastIndex(({ readsNote }) => readsNote) ?? -1;
}
