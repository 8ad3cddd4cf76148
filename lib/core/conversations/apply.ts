import { and, eq, sql } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { deadlineChanges } from "./deadlines.ts";
import { type ConversationEvent, changesFor, NOTHING_OWED } from "./events.ts";
import { announceOutcomes } from "./outcome-changed.ts";
import { conversationsById } from "./rows.ts";
import { type Conversation, conversations } from "./schema.ts";
import { urgencyIn } from "./urgency.ts";

// The only module that writes `conversations`. Whoever changes a draft or a run tells it, in the same transaction.

/** A conversation, or a draft, run or message of it. */
export type Target = Conversation | { mailboxId: string; conversationId: string };

export const idOf = (target: Target) => ("conversationId" in target ? target.conversationId : target.id);

export function applyEvent(store: Store, targets: Target | Target[], event: ConversationEvent): Promise<void> {
  return applyEvents(
    store,
    [targets].flat().map((target) => [target, event]),
  );
}

/** Applies events in order, derives the places, and tells open pages. Conversations that change alike share a query. */
export async function applyEvents(store: Store, events: [Target, ConversationEvent][]): Promise<void> {
  for (const [mailboxId, theirs] of Map.groupBy(events, ([target]) => target.mailboxId)) {
    await store.transaction(async () => {
      const ids = JSON.stringify(theirs.map(([target]) => idOf(target)));
      await storeChanges(store, await gatherChanges(store, theirs));
      // It may have been removed while its mail was leaving.
      const [mailbox] = await findMailbox(store, { mailboxId });
      if (
        mailbox &&
        (mailbox.settings.replyTargets?.length || theirs.some(([, { type }]) => type === "targets-changed"))
      )
        await storeChanges(store, await deadlineChanges(store, mailbox, ids));
      await derivePlaces(store, { ids });
      await noteSettled(store, { ids, now: Date.now() });
      await announceOutcomes(
        store,
        theirs.map(([target, event]) => [idOf(target), event]),
      );
      await store.publish("inbox", mailboxId);
    }, mailboxId);
  }
}

async function storeChanges(store: Store, changes: Map<string, Partial<Conversation>>) {
  for (const [change, ids] of Map.groupBy(changes.keys(), (id) => JSON.stringify(changes.get(id)))) {
    if (change !== "{}")
      await store.db.update(conversations).set(JSON.parse(change)).where(among(conversations.id, ids));
  }
}

async function gatherChanges(store: Store, events: [Target, ConversationEvent][]) {
  // These two move only the place, so a backlog need not read its conversations back.
  const ids = events.flatMap(([target, { type }]) =>
    type === "draft-changed" || type === "run-moved" ? [] : idOf(target),
  );
  const stored = await conversationsById(store, ids);
  const changes = new Map<string, Partial<Conversation>>();
  for (const [target, event] of events) {
    const conversation = stored.get(idOf(target));
    if (!conversation) continue;
    const earlier = changes.get(conversation.id);
    changes.set(conversation.id, { ...earlier, ...changesFor({ ...conversation, ...earlier }, event) });
  }
  return changes;
}

/** Stores conversations that were put together in memory. An event must follow, once their runs and drafts are there. */
export async function storeConversations(
  store: Store,
  all: { conversation: typeof conversations.$inferInsert; isNew: boolean }[],
): Promise<void> {
  await store.insertAll(
    conversations,
    all.flatMap(({ conversation, isNew }) => (isNew ? conversation : [])),
  );
  for (const { conversation, isNew } of all)
    if (!isNew) await store.db.update(conversations).set(conversation).where(eq(conversations.id, conversation.id));
}

/** Call it only once its mail has moved to another conversation. */
export async function removeEmptied(store: Store, { id }: Conversation): Promise<void> {
  await store.db.delete(conversations).where(eq(conversations.id, id));
}

/**
 * The most urgent thing in a conversation decides its place. A draft that is still being written counts as what it was
 * before. An approved draft with no time is a sample's.
 */
const place = sql`(
  select case
    when exists (select 1 from held_decisions where held_decisions.conversation_id = conversations.id) then 'waiting'
    when conversations.problem is not null
      or count(case when status in ('failed', 'unknown') or (status = 'pending' and unfinished = 'failed') then 1 end) > 0 then 'problem'
    when count(case when status = 'pending' and coalesce(unfinished, 'pending') = 'pending' then 1 end) > 0 then 'approval'
    when count(case when status in ('approved', 'sending') and send_at is not null
      and (drafts.kind = 'reply' or conversations.hand_over is null) then 1 end) > 0 then 'waiting'
    when conversations.blocked then 'automated'
    when conversations.hand_over is not null then 'person'
    else coalesce(
      (select case when status = 'asking' then 'approval' when status in ('working', 'waiting') then 'waiting' end
        from runs where runs.id = conversations.run_id),
      case when conversations.unanswered <> '[]' then 'person' when conversations.kind = 'live' then 'done' else conversations.kind end)
  end
  from drafts where drafts.conversation_id = conversations.id)`;

const derivePlaces = prepared((db) =>
  db
    .update(conversations)
    .set({ place, urgency: urgencyIn(place) })
    .where(among(conversations.id, sql.placeholder("ids"))),
);

/** Writes only those that have just come to Done, where nothing is owed, or have just left it. */
const noteSettled = prepared((db) =>
  db
    .update(conversations)
    .set({
      settledAt: sql`case when place = 'done' then cast(${sql.placeholder("now")} as bigint) end`,
      ...Object.fromEntries(
        (Object.keys(NOTHING_OWED) as (keyof typeof NOTHING_OWED)[]).map((name) => [
          name,
          sql`case when place <> 'done' then ${conversations[name]} end`,
        ]),
      ),
    })
    .where(and(among(conversations.id, sql.placeholder("ids")), sql`(place = 'done') = (settled_at is null)`)),
);

const findMailbox = prepared((db) =>
  db
    .select()
    .from(mailboxes)
    .where(eq(mailboxes.id, sql.placeholder("mailboxId"))),
);
