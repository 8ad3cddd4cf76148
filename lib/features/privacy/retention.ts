import { and, eq, inArray, lt, ne, notInArray, type SQL } from "drizzle-orm";
import { conversations } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { draftRevisions, drafts } from "#core/outbox/schema.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { agentEvents } from "#features/agent/schema.ts";
import { flowDrafts } from "#features/flows/schema.ts";
import { awaitingReturn } from "#features/promises/bring-back.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { auditLog, files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { checkClock } from "./clock.ts";
import { forgetConversations } from "./forget.ts";
import { dataPolicy } from "./policy.ts";

const BATCH = 100;

/** Deletes what has outlived its period. Whatever still waits for somebody stays, however old. */
export async function applyRetention(store: Store): Promise<void> {
  const { keepMailDays, keepTracesDays, keepAuditDays } = await dataPolicy.get(store);
  const now = await checkClock(store);
  const ago = (days: number) => now - days * DAY;
  const settledFor = (days: number) =>
    and(among(conversations.place, ["done", "automated", "history"]), lt(conversations.lastMessageAt, ago(days)));

  if (keepMailDays)
    await forgetAll(store, and(settledFor(keepMailDays), notInArray(conversations.id, awaitingReturn(store))));
  if (keepTracesDays)
    await store.db
      .delete(agentEvents)
      .where(
        inArray(
          agentEvents.conversationId,
          store.db.select({ id: conversations.id }).from(conversations).where(settledFor(keepTracesDays)),
        ),
      );
  if (keepAuditDays) await store.db.delete(auditLog).where(lt(auditLog.at, ago(keepAuditDays)));
  // A day's grace, for an upload whose draft has not been saved yet.
  await dropUnusedFiles(
    store,
    (
      await store.db
        .select({ id: files.id })
        .from(files)
        .where(lt(files.createdAt, ago(1)))
    ).map(({ id }) => id),
  );
}

async function forgetAll(store: Store, expired: SQL | undefined) {
  for (const { id: mailboxId } of await store.db.select().from(mailboxes)) {
    for (let more = true; more; ) {
      more = await store.transaction(async () => {
        const old = await store.db
          .select({ id: conversations.id })
          .from(conversations)
          .where(and(expired, eq(conversations.mailboxId, mailboxId)))
          .limit(BATCH);
        if (old.length === 0) return false;
        await forgetConversations(
          store,
          old.map(({ id }) => id),
        );
        await store.publish("inbox", mailboxId);
        return old.length === BATCH;
      }, mailboxId);
    }
  }
}

/** Deletes those of the uploads that no draft and no flow refers to. */
export async function dropUnusedFiles(store: Store, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const references = JSON.stringify([
    await store.db.selectDistinct({ ids: drafts.attachments }).from(drafts).where(ne(drafts.attachments, [])),
    await store.db.selectDistinct({ ids: draftRevisions.attachments }).from(draftRevisions),
    await store.db.select({ flow: flowVersions.definition }).from(flowVersions),
    await store.db.select({ flow: flowDrafts.definition }).from(flowDrafts),
  ]);
  await store.db.delete(files).where(
    among(
      files.id,
      ids.filter((id) => !references.includes(id)),
    ),
  );
}
