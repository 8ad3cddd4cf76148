import { and, eq, lte } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { RESTORED } from "#engine/flow/holds.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { defineSetting } from "#platform/db/settings.ts";
import type { Store } from "#platform/db/store.ts";
import { holdDrafts } from "./claim.ts";
import { pauseSending } from "./pause.ts";
import { drafts, IS_WAITING } from "./schema.ts";

const restoredAt = defineSetting("restored-at", z.number().default(0));

/** A restored database does not know what was done after its backup, so nothing from before now leaves by itself. */
export async function openRestoreGap(store: Store): Promise<void> {
  await restoredAt.set(store, Date.now());
  await pauseSending(store, true, null);
  // A webhook that was under way would otherwise be posted again.
  await store.db
    .update(drafts)
    .set({ status: "approved", sentAt: null })
    .where(and(eq(drafts.status, "sending"), eq(drafts.kind, "webhook")));
  // Whatever was waiting then may have been approved, or sent again, since.
  await store.db.update(drafts).set({ problem: RESTORED }).where(eq(drafts.status, "failed"));
  const unsent = await store.db.select({ id: drafts.id, mailboxId: drafts.mailboxId }).from(drafts).where(IS_WAITING);
  for (const [mailboxId, some] of Map.groupBy(unsent, (draft) => draft.mailboxId)) {
    await holdDrafts(store, mailboxId, new Map(some.map(({ id }) => [id, RESTORED])));
  }
}

/** The warning for a tool call that was asked for at this time, if a restore has come since. */
export async function restoreWarning(store: Store, askedAt: number): Promise<Problem | undefined> {
  if (askedAt > (await restoredAt.get(store))) return undefined;
  return {
    code: "call-restored",
    message: "Sortroom was restored from a backup, and this call may have been made after the backup was.",
    remedy: "Check in that system before you approve it.",
  };
}

/** Which of these messages arrived before the last restore. */
export async function inRestoreGap(store: Store, messageIds: string[]): Promise<Set<string>> {
  const until = messageIds.length > 0 ? await restoredAt.get(store) : 0;
  if (until === 0) return new Set();
  const rows = await store.db
    .select({ id: messages.id })
    .from(messages)
    .where(and(among(messages.id, messageIds), lte(messages.receivedAt, until)));
  return new Set(rows.map(({ id }) => id));
}
