import { and, desc, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import { z } from "zod";
import { defineOperation, type Page, paging } from "#core/operations/operation.ts";
import { drafts } from "#core/outbox/schema.ts";
import { type Author, auditLog } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

interface Entry {
  id: string;
  at: number;
  actor: Author;
  action: string;
  details: Record<string, unknown>;
}

type Cursor = { at: number; id: string } | undefined;

export const listAudit = defineOperation({
  summary: "Lists who approved, sent, published or changed what, newest first.",
  scope: "admin",
  route: "GET /audit",
  input: z.object({
    show: z.enum(["all", "changes", "sends"]).default("all"),
    limit: paging.limit,
    cursor: z
      .string()
      .regex(/^\d{1,15}-\w{1,40}$/)
      .optional(),
  }),
  async run(
    { show, limit, cursor },
    { store, operations },
  ): Promise<Page<Entry & { title: string | null; removed: Record<string, string> }>> {
    const [at, id] = cursor?.split("-") ?? [];
    const from = id ? { at: Number(at), id } : undefined;
    const sources = { all: [changes, sends], changes: [changes], sends: [sends] }[show];
    const found = await Promise.all(sources.map((source) => source(store, from, limit + 1)));
    const entries = found
      .flatMap(({ items }) => items)
      .sort((one, other) => other.at - one.at || (one.id < other.id ? 1 : -1));
    const last = entries.length > limit ? entries[limit - 1] : undefined;
    const gone = await removedNames(store);
    return {
      items: entries.slice(0, limit).map((entry) => {
        const details = JSON.stringify(entry.details);
        const removed = Object.fromEntries(gone.filter(([goneId]) => details.includes(goneId)));
        return { ...entry, title: operations.get(entry.action)?.title ?? null, removed };
      }),
      total: found.reduce((sum, { total }) => sum + total, 0),
      next: last ? `${last.at}-${last.id}` : null,
    };
  },
});

/** Entries know mailboxes and flows by id, and only the entry of its removal still knows what one was called. */
async function removedNames({ db }: Store): Promise<[id: string, name: string][]> {
  const removals = await db
    .select({ details: auditLog.details })
    .from(auditLog)
    .where(inArray(auditLog.action, ["removeMailbox", "deleteFlow"]));
  return removals.flatMap(({ details: { id, address, name = address } }) => (name ? [[`${id}`, `${name}`]] : []));
}

async function changes({ db }: Store, cursor: Cursor, limit: number) {
  const items: Entry[] = await db
    .select()
    .from(auditLog)
    .where(olderThan(cursor, auditLog.at, auditLog.id))
    .orderBy(desc(auditLog.at), desc(auditLog.id))
    .limit(limit);
  return { items, total: await db.$count(auditLog) };
}

/** A sent draft is its own record, so sending costs no extra write, and erasing a correspondent erases it. */
async function sends({ db }: Store, cursor: Cursor, limit: number) {
  const { id, sentAt, decidedBy, author, kind, to, revision, conversationId, automatic } = drafts;
  const rows = await db
    .select({ id, sentAt, decidedBy, author, kind, to, revision, conversationId, automatic })
    .from(drafts)
    .where(and(isNotNull(sentAt), olderThan(cursor, sentAt, id)))
    .orderBy(desc(sentAt), desc(id))
    .limit(limit);
  const items = rows.map(({ id, sentAt, decidedBy, author, to, ...details }): Entry => {
    // A webhook's path is often its secret.
    const shownTo = details.kind === "webhook" ? (URL.parse(to)?.host ?? "") : to;
    return { id, at: sentAt ?? 0, actor: decidedBy ?? author, action: "send", details: { to: shownTo, ...details } };
  });
  return { items, total: await db.$count(drafts, isNotNull(sentAt)) };
}

function olderThan(cursor: Cursor, at: PgColumn, id: PgColumn): SQL | undefined {
  return cursor && sql`(${at}, ${id}) < (${cursor.at}, ${cursor.id})`;
}
