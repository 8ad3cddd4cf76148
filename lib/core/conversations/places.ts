import { sql } from "drizzle-orm";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations } from "./schema.ts";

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

const update = prepared((db) =>
  db
    .update(conversations)
    .set({ place })
    .where(among(conversations.id, sql.placeholder("ids"))),
);

/** Call it in every transaction that changes conversations, their runs or their drafts. It also tells open pages. */
export async function placeConversations(store: Store, mailboxId: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await update(store, { ids: JSON.stringify(ids) });
  await store.publish("inbox", mailboxId);
}
