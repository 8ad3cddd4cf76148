import { and, eq, inArray, lte, sql } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { isPaused } from "./pause.ts";
import { type Draft, drafts } from "./schema.ts";

/** The one gate to the outside: a person approved this very revision, or it is an untouched text that no model wrote. */
const mayLeave = sql`((approved_revision = revision and decided_by is not null) or (automatic and revision = 1 and origins not like '%"model"%'))`;

const claim = prepared((db) =>
  db
    .update(drafts)
    .set({ status: "sending", problem: null, sentAt: sql`${sql.placeholder("now")}` })
    .where(
      and(
        among(drafts.id, sql.placeholder("ids")),
        eq(drafts.revision, sql.placeholder("revision")),
        // Written so that SQLite searches by id, not by status.
        sql`${drafts.status} || '' = 'approved'`,
        lte(drafts.sendAt, sql.placeholder("now")),
        mayLeave,
      ),
    )
    .returning({ id: drafts.id }),
);

/** Commits the intent to send, and clears the last attempt's problem. Returns those that are still approved as read. */
export function claimDrafts<Due extends Pick<Draft, "id" | "revision">>(
  store: Store,
  mailboxId: string,
  due: Due[],
): Promise<Due[]> {
  return store.transaction(async () => {
    if (due.length === 0 || (await isPaused(store, [mailboxId]))) return [];
    const claimed = new Set<string>();
    for (const [revision, group] of Map.groupBy(due, (draft) => draft.revision)) {
      const ids = JSON.stringify(group.map(({ id }) => id));
      for (const { id } of await claim(store, { ids, revision, now: Date.now() })) claimed.add(id);
    }
    return due.filter(({ id }) => claimed.has(id));
  }, mailboxId);
}

/** Has unsent drafts wait for a person, with the reason. */
export async function holdDrafts(store: Store, mailboxId: string, reasons: Map<string, Problem>): Promise<void> {
  if (reasons.size === 0) return;
  await store.transaction(async () => {
    for (const [problem, ids] of Map.groupBy(reasons.keys(), (id) => reasons.get(id))) {
      const held = await store.db
        .update(drafts)
        .set({ status: "pending", automatic: false, approvedRevision: null, decidedBy: null, sendAt: null, problem })
        .where(and(among(drafts.id, ids), inArray(drafts.status, ["approved", "pending"])))
        .returning({ mailboxId: drafts.mailboxId, conversationId: drafts.conversationId });
      await applyEvent(store, held, { type: "draft-changed" });
    }
  }, mailboxId);
}

/** Whatever an earlier process left half-sent may or may not have gone. Only a person, or the Sent folder, can tell. */
export function abandonClaims(store: Store, mailboxId: string): Promise<void> {
  const problem = {
    code: "send-interrupted",
    message: "Sortroom stopped while sending this, so it may or may not have gone.",
    remedy: UNKNOWN_REMEDY,
  };
  return store.transaction(async () => {
    const abandoned = await store.db
      .update(drafts)
      .set({ status: "unknown", problem })
      .where(and(eq(drafts.status, "sending"), eq(drafts.mailboxId, mailboxId), sql`${drafts.kind} <> 'webhook'`))
      .returning({ mailboxId: drafts.mailboxId, conversationId: drafts.conversationId });
    await applyEvent(store, abandoned, { type: "draft-changed" });
  }, mailboxId);
}

export const UNKNOWN_REMEDY = "Check with your provider or the recipient, then mark it as sent or send it again.";
