import { and, eq, isNotNull } from "drizzle-orm";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { applyEvent } from "./apply.ts";
import { conversations } from "./schema.ts";

const AT_ONCE = 100;

/** A mailbox's targets or hours have changed, and the deadlines of its waiting mail are to follow. */
export const retargetJob = defineJob<{ mailboxId: string }>("retarget");

export async function retarget(store: Store, mailboxId: string): Promise<void> {
  const owed = await store.db
    .select({ conversationId: conversations.id, mailboxId: conversations.mailboxId })
    .from(conversations)
    .where(and(eq(conversations.mailboxId, mailboxId), isNotNull(conversations.owedSince)));
  for (let from = 0; from < owed.length; from += AT_ONCE) {
    await applyEvent(store, owed.slice(from, from + AT_ONCE), { type: "targets-changed" });
  }
}
