import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { conversations, IN_QUEUE } from "#core/conversations/schema.ts";
import type { Actor } from "#core/operations/actor.ts";
import type { Store } from "#platform/db/store.ts";
import { internalNotes, mentions } from "../schema.ts";
import { isAwake } from "./views.ts";

/** An assignment to somebody who can no longer decide counts as none. */
function assigned({ userId, scopes, kind }: Actor): SQL {
  if (kind === "person" && !scopes.includes("approve")) return sql`false`;
  const failed = eq(conversations.place, "problem");
  return sql`assignee_id is not null and ${IN_QUEUE} and ${eq(conversations.assigneeId, userId ?? "")} and (${isAwake()} or ${failed})`;
}

/** The conversations in which a note waits for the actor. An assistant is told nothing of notes. */
export function mentioning(store: Store, { userId, kind }: Actor) {
  return store.db
    .select({ id: internalNotes.conversationId })
    .from(mentions)
    .innerJoin(internalNotes, eq(internalNotes.id, mentions.noteId))
    .where(eq(mentions.userId, (kind !== "assistant" && userId) || ""));
}

/** In two parts that do not overlap, so that the large one is read from its index alone. */
export function partsOfMine(store: Store, actor: Actor) {
  const mentioned = inArray(conversations.id, mentioning(store, actor));
  return [assigned(actor), and(mentioned, sql`(${assigned(actor)}) is not true`)];
}
