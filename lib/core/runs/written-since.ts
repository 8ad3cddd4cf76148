import { and, eq, gt, like, ne, or, sql } from "drizzle-orm";
import { type Conversation, conversations, messages } from "#core/conversations/schema.ts";
import { holdDrafts } from "#core/outbox/claim.ts";
import { drafts } from "#core/outbox/schema.ts";
import { WRITTEN_SINCE } from "#engine/flow/holds.ts";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { runs } from "./schema.ts";

// What a flow does after a wait assumes silence. They can break that outside the thread, and through a colleague in Cc.

/** Whether they have written elsewhere after this mail. */
export async function writtenSince(store: Store, { id, address }: Conversation, messageId: string): Promise<boolean> {
  const [newer] = await store.db
    .select({ id: messages.id })
    .from(conversations)
    .innerJoin(messages, eq(messages.conversationId, conversations.id))
    .where(
      and(
        or(eq(conversations.address, address), eq(conversations.linkedTo, id)),
        ne(conversations.id, id),
        eq(conversations.kind, "live"),
        eq(messages.copyIn, ""),
        gt(messages.id, messageId),
      ),
    )
    .limit(1);
  return newer !== undefined;
}

const hasWaited = or(
  ...STEP_KINDS.filter(({ waits }) => waits).map(({ kind }) => like(sql`${runs.state}`, `%"kind":"${kind}"%`)),
);

/** Those of these runs that have waited. */
export async function runsThatWaited(store: Store, ids: string[]): Promise<Set<string | null>> {
  const found = await store.db
    .select({ id: runs.id })
    .from(runs)
    .where(and(among(runs.id, ids), hasWaited));
  return new Set(found.map(({ id }) => id));
}

const unsentAfterWait = prepared((db) =>
  db
    .select(columns(drafts, "id", "mailboxId", "conversationId"))
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(
        or(
          among(drafts.address, sql.placeholder("addresses")),
          among(drafts.conversationId, sql.placeholder("linked")),
        ),
        // Written so that SQLite searches by address, not by status.
        sql`${drafts.status} || '' in ('pending', 'approved')`,
        hasWaited,
      ),
    ),
);

/** Holds what was proposed after a wait and has not left yet, now that these conversations have new mail. */
export async function holdOvertaken(store: Store, mailboxId: string, written: Conversation[]): Promise<void> {
  if (written.length === 0) return;
  const unsent = await unsentAfterWait(store, {
    addresses: JSON.stringify(written.map(({ address }) => address)),
    linked: JSON.stringify(written.flatMap(({ linkedTo }) => linkedTo ?? [])),
  });
  const overtaken = unsent.filter(
    (draft) => draft.mailboxId === mailboxId && !written.some(({ id }) => id === draft.conversationId),
  );
  await holdDrafts(store, mailboxId, new Map(overtaken.map(({ id }) => [id, WRITTEN_SINCE])));
}
