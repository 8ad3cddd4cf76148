import { and, eq, isNotNull, lte } from "drizzle-orm";
import { z } from "zod";
import type { Problem } from "../base/errors.ts";
import { among } from "../db/query.ts";
import { messages } from "../db/schema/conversations.ts";
import { drafts } from "../db/schema/drafts.ts";
import { defineSetting } from "../db/settings.ts";
import type { Store } from "../db/store.ts";
import { holdDrafts } from "./claim.ts";
import { pauseSending } from "./pause.ts";

const restoredAt = defineSetting("restored-at", z.number().default(0));

export const FROM_THE_GAP: Problem = {
  code: "hold-restored",
  message: "Sortroom was restored from a backup, and this may have gone out after the backup was made.",
  remedy: "Check the Sent folder, then approve or reject it.",
};

/** A restored database does not know what was done after its backup, so nothing from before now leaves by itself. */
export async function openRestoreGap(store: Store): Promise<void> {
  await restoredAt.set(store, Date.now());
  await pauseSending(store, true, null);
  // A webhook that was under way would otherwise be posted again.
  await store.db
    .update(drafts)
    .set({ status: "approved", sentAt: null })
    .where(and(eq(drafts.status, "sending"), eq(drafts.kind, "webhook")));
  const approved = await store.db
    .select()
    .from(drafts)
    .where(and(eq(drafts.status, "approved"), isNotNull(drafts.sendAt)));
  for (const [mailboxId, some] of Map.groupBy(approved, (draft) => draft.mailboxId)) {
    await holdDrafts(store, mailboxId, new Map(some.map(({ id }) => [id, FROM_THE_GAP])));
  }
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
