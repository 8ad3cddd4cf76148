import { and, desc, eq, type SQL } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { snippetOf } from "#core/conversations/filing.ts";
import { conversations, forgottenMail, messages } from "#core/conversations/schema.ts";
import { unindex } from "#core/mailboxes/remove.ts";
import { drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { memories } from "#features/agent/schema.ts";
import { evalCases } from "#features/evals/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";

/** A person chose to keep these, so no foreign key makes them age with the conversation that they came from. */
export const KEPT_ON_PURPOSE = [evalCases, memories];

/** Deletes conversations with all that belongs to them. Call it, like the others here, under their mailboxes' locks. */
export async function forgetConversations(store: Store, ids: string[]): Promise<void> {
  await unlistMessages(store, among(messages.conversationId, ids));
  await store.db.delete(conversations).where(among(conversations.id, ids));
}

export async function eraseConversations(store: Store, ids: string[]): Promise<void> {
  await forgetConversations(store, ids);
  for (const kept of KEPT_ON_PURPOSE) await store.db.delete(kept).where(among(kept.conversationId, ids));
}

/** Deletes single mails, with the runs, drafts and cases that they led to, from conversations that stay. */
export async function eraseMessages(store: Store, ids: string[]): Promise<void> {
  // No index leads from a mail to its runs and drafts.
  if (ids.length === 0) return;
  await unlistMessages(store, among(messages.id, ids));
  await store.db.delete(drafts).where(among(drafts.answers, ids));
  await store.db.delete(evalCases).where(among(evalCases.messageId, ids));
  const ended = await store.db.delete(runs).where(among(runs.messageId, ids)).returning({ id: runs.id });
  const runIds = ended.map(({ id }) => id);
  await store.db.update(drafts).set({ runId: null }).where(among(drafts.runId, runIds));
  const gone = await store.db
    .delete(messages)
    .where(among(messages.id, ids))
    .returning({ mailboxId: messages.mailboxId, conversationId: messages.conversationId });
  for (const target of gone) {
    const [left] = await store.db
      .select({ mail: messages.mail })
      .from(messages)
      .where(and(eq(messages.conversationId, target.conversationId), eq(messages.direction, "in")))
      .orderBy(desc(messages.receivedAt))
      .limit(1);
    const newest = left && { snippet: snippetOf(left.mail), subject: left.mail.subject };
    await applyEvent(store, target, { type: "mail-erased", messageIds: ids, runIds, newest });
  }
}

/** Leaves of each mail only its fingerprint, so that it is not answered again. */
async function unlistMessages(store: Store, which: SQL) {
  const mails = await store.db
    .select({ id: messages.id, fingerprint: messages.fingerprint })
    .from(messages)
    .where(which);
  for (const { fingerprint } of mails)
    await store.db.insert(forgottenMail).values({ fingerprint }).onConflictDoNothing();
  await unindex(store, mails);
}
