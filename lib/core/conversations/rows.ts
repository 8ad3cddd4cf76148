import { sql } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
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
  return runId ? (await runsById(store, [runId])).get(runId) : undefined;
}
