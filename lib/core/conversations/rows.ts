import { eq, sql } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { notFound } from "#platform/base/errors.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations, messages } from "./schema.ts";

const id = sql.placeholder("id");
const ids = sql.placeholder("ids");

function one<Row>(thing: string, query: (store: Store, values: { id: string }) => Promise<Row[]>) {
  return async (store: Store, id: string): Promise<Row> => {
    const [row] = await query(store, { id });
    if (!row) throw notFound(thing);
    return row;
  };
}

function many<Row extends { id: string }>(query: (store: Store, values: { ids: string }) => Promise<Row[]>) {
  return async (store: Store, ids: string[]): Promise<Map<string, Row>> =>
    new Map(ids.length === 0 ? [] : (await query(store, { ids: JSON.stringify(ids) })).map((row) => [row.id, row]));
}

export const mailboxById = one(
  "mailbox",
  prepared((db) => db.select().from(mailboxes).where(eq(mailboxes.id, id))),
);
export const conversationById = one(
  "conversation",
  prepared((db) => db.select().from(conversations).where(eq(conversations.id, id))),
);
export const draftById = one(
  "draft",
  prepared((db) => db.select().from(drafts).where(eq(drafts.id, id))),
);
export const runById = one(
  "run",
  prepared((db) => db.select().from(runs).where(eq(runs.id, id))),
);

export const conversationsById = many(
  prepared((db) => db.select().from(conversations).where(among(conversations.id, ids))),
);
export const runsById = many(prepared((db) => db.select().from(runs).where(among(runs.id, ids))));
/** Parsed mail, without the source bytes. */
export const mailsById = many(
  prepared((db) => db.select({ id: messages.id, mail: messages.mail }).from(messages).where(among(messages.id, ids))),
);
