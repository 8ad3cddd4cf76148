import { eq, sql } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { among, prepared, rowFinder } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations, messages } from "./schema.ts";

const ids = sql.placeholder("ids");

function many<Row extends { id: string }>(query: (store: Store, values: { ids: string }) => Promise<Row[]>) {
  return async (store: Store, ids: string[]): Promise<Map<string, Row>> =>
    new Map(ids.length === 0 ? [] : (await query(store, { ids: JSON.stringify(ids) })).map((row) => [row.id, row]));
}

export const mailboxById = rowFinder(mailboxes, "mailbox");
export const conversationById = rowFinder(conversations, "conversation");
export const draftById = rowFinder(drafts, "draft");
export const runById = rowFinder(runs, "run");

export const conversationsById = many(
  prepared((db) => db.select().from(conversations).where(among(conversations.id, ids))),
);
export const mailboxesById = many(prepared((db) => db.select().from(mailboxes).where(among(mailboxes.id, ids))));
export const runsById = many(prepared((db) => db.select().from(runs).where(among(runs.id, ids))));
/** Parsed mail, without the source bytes. */
export const mailsById = many(
  prepared((db) =>
    db
      .select({ id: messages.id, history: messages.history, mail: messages.mail })
      .from(messages)
      .where(among(messages.id, ids)),
  ),
);

export async function latestRunOf(store: Store, { runId }: { runId: string | null }) {
  return findRun(store, runId);
}

/** Undefined if there is no such run, or no id. */
export async function findRun(store: Store, id: string | null): Promise<Run | undefined> {
  return id ? (await runsById(store, [id])).get(id) : undefined;
}

/** Undefined if the mail has been erased, or there is no id. */
export async function findMail(store: Store, id: string | undefined) {
  return id ? (await mailsById(store, [id])).get(id) : undefined;
}

export async function findDraft(store: Store, id: string): Promise<Draft | undefined> {
  return (await store.db.select().from(drafts).where(eq(drafts.id, id)))[0];
}

export function draftsIn(store: Store, conversationId: string): Promise<Draft[]> {
  return store.db.select().from(drafts).where(eq(drafts.conversationId, conversationId));
}
