import { and, eq, gt, or } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { signInAttempts } from "#features/accounts/schema.ts";
import { historyImports } from "#features/history/schema.ts";
import { noticeChannels } from "#features/notices/schema.ts";
import { proposalSearches } from "#features/proposals/schema.ts";
import { countingCursors, recounts } from "#features/reports/schema.ts";
import { lookupTables } from "#features/tables/schema.ts";
import { firstIdAt } from "#platform/base/id.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { pullBackJobs } from "#platform/db/future-jobs.ts";
import { erasures, settings } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

/** Clears each "last done" that lies after `latest`. At worst the work is done once more. */
export async function dropFutureMarks({ db }: Store, latest: number): Promise<void> {
  await db.update(lookupTables).set({ checkedAt: 0 }).where(gt(lookupTables.checkedAt, latest));
  await db.update(mailboxes).set({ lastSyncAt: Date.now() }).where(gt(mailboxes.lastSyncAt, latest));
  await db.update(historyImports).set({ updatedAt: Date.now() }).where(gt(historyImports.updatedAt, latest));
  await db
    .delete(proposalSearches)
    .where(or(gt(proposalSearches.at, latest), gt(proposalSearches.nextAt, latest + DAY)));
  await db.delete(signInAttempts).where(gt(signInAttempts.expiresAt, latest + HOUR / 4));
  await db.delete(countingCursors).where(gt(countingCursors.after, firstIdAt(latest)));
  await db.update(recounts).set({ dueAt: 0 }).where(gt(recounts.dueAt, latest));
  await db.delete(settings).where(and(eq(settings.key, "last-traced-run"), gt(settings.value, firstIdAt(latest))));
  for (const { id, sendOutage } of await db.select().from(mailboxes)) {
    if (sendOutage && sendOutage.since > latest)
      await db.update(mailboxes).set({ sendOutage: null }).where(eq(mailboxes.id, id));
  }
  for (const { id, told, lastTriedAt } of await db.select().from(noticeChannels)) {
    for (const notice of Object.values(told)) if (notice.at > latest) notice.at = 0;
    await db
      .update(noticeChannels)
      .set({ told, lastTriedAt: (lastTriedAt ?? 0) > latest ? null : lastTriedAt })
      .where(eq(noticeChannels.id, id));
  }
}

/** Takes what is recorded as having happened later than `now`, by more than `margin`, to have happened then. */
export async function pullBackFutureTimes(store: Store, now: number, margin: number): Promise<void> {
  const { db } = store;
  const latest = now + margin;
  // Caps and providers' limits count these.
  await db.update(drafts).set({ sentAt: now }).where(gt(drafts.sentAt, latest));
  await db
    .update(drafts)
    .set({ sendAt: now })
    .where(and(eq(drafts.status, "approved"), gt(drafts.sendAt, latest)));
  await db
    .update(messages)
    .set({ receivedAt: now })
    .where(and(eq(messages.direction, "out"), gt(messages.receivedAt, latest)));
  await db.update(erasures).set({ at: now }).where(gt(erasures.at, latest));
  const [restored] = await db.select().from(settings).where(eq(settings.key, "restored-at"));
  if (Number(restored?.value) > latest)
    await db.update(settings).set({ value: now }).where(eq(settings.key, "restored-at"));
  await pullBackJobs(store, now, latest);
}
