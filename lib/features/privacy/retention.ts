import { and, eq, exists, gt, lt, ne, notInArray, type SQL } from "drizzle-orm";
import { inSteps } from "#core/conversations/in-steps.ts";
import { conversations } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { draftRevisions, drafts } from "#core/outbox/schema.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { agentEvents } from "#features/agent/schema.ts";
import { flowDrafts } from "#features/flows/schema.ts";
import { awaitingReturn } from "#features/promises/bring-back.ts";
import { DAY } from "#platform/base/time.ts";
import { deleteInSteps } from "#platform/db/delete-in-steps.ts";
import { among } from "#platform/db/query.ts";
import { auditLog, files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { checkClock } from "./clock.ts";
import { forgetConversations } from "./forget.ts";
import { dataPolicy } from "./policy.ts";

const TRACES_AT_ONCE = 50;

/** Deletes what has outlived its period. Whatever still waits for somebody stays, however old. */
export async function applyRetention(store: Store): Promise<void> {
  const { keepMailDays, keepTracesDays, keepAuditDays } = await dataPolicy.get(store);
  const now = await checkClock(store);
  const ago = (days: number) => now - days * DAY;
  const settledFor = (days: number) =>
    and(among(conversations.place, ["done", "automated", "history"]), lt(conversations.lastMessageAt, ago(days)));

  if (keepMailDays)
    await forgetAll(store, and(settledFor(keepMailDays), notInArray(conversations.id, awaitingReturn(store))));
  if (keepTracesDays) await forgetTraces(store, settledFor(keepTracesDays));
  if (keepAuditDays) await deleteInSteps(store, auditLog, lt(auditLog.at, ago(keepAuditDays)));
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
  for (const { id } of await store.db.select().from(mailboxes))
    await inSteps(store, id, expired, (ids) => forgetConversations(store, ids));
}

async function forgetTraces(store: Store, expired: SQL | undefined) {
  const { conversationId } = agentEvents;
  for (let after: string | undefined = ""; after !== undefined; ) {
    const traced: { id: string }[] = await store.db
      .selectDistinct({ id: conversationId })
      .from(agentEvents)
      .where(gt(conversationId, after))
      .orderBy(conversationId)
      .limit(TRACES_AT_ONCE);
    const isOld = store.db
      .select({ id: conversations.id })
      .from(conversations)
      .where(and(eq(conversations.id, conversationId), expired));
    await store.db.delete(agentEvents).where(and(among(conversationId, traced), exists(isOld)));
    after = traced.at(-1)?.id;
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
  // One at a time, because each can be large.
  for (const id of ids) if (!references.includes(id)) await store.db.delete(files).where(eq(files.id, id));
}
