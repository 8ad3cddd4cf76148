import { and, getTableColumns, inArray, not, type SQL, sql } from "drizzle-orm";
import { drafts } from "#core/outbox/schema.ts";
import { TALLIED_BY, type Tallied, untallied } from "#platform/db/changes.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversations, messages, senderRules } from "./schema.ts";

const TABLES = { messages, drafts, conversations };

interface Wanted {
  /** Null for all. */
  mailboxIds: string[] | null;
  /** `mayReachModels`, which only the rows `underRules` can fail. */
  shown?: SQL;
}

/** The exact numbers of mails by direction, drafts by status or conversations by place, without reading them all. */
export async function totalsOf({ db }: Store, kind: Tallied, { mailboxIds, shown }: Wanted) {
  // One statement, so that a row that is changing counts once.
  const parts = [
    sql`select mailbox_id, state, amount from tallies where kind = ${kind}`,
    sql.raw(untallied(kind)),
    ...(shown
      ? [
          sql`select mailbox_id, ${sql.raw(TALLIED_BY[kind])}, -1 from ${TABLES[kind]} where ${and(underRules(db, kind), not(sql`(${shown})`))}`,
        ]
      : []),
  ];
  const counted = await db
    .select({ state: sql<string>`state`, total: sql`sum(amount)`.mapWith(Number) })
    .from(sql`(${sql.join(parts, sql` union all `)}) as counts`)
    .where(mailboxIds ? among(sql`mailbox_id`, mailboxIds) : undefined)
    .groupBy(sql`state`);
  /** In one state, or in all. */
  return (state?: string) => counted.reduce((sum, one) => (state && one.state !== state ? sum : sum + one.total), 0);
}

/** The rows of senders with a rule, and of conversations that branched from theirs. */
function underRules(db: Store["db"], kind: Tallied): SQL {
  const { id, address, conversationId = id } = getTableColumns(TABLES[kind] as typeof drafts);
  const ruled = db.select({ address: senderRules.address }).from(senderRules);
  const theirs = db.select({ id: conversations.id }).from(conversations).where(inArray(conversations.address, ruled));
  const branches = db
    .select({ id: conversations.id })
    .from(conversations)
    .where(inArray(conversations.linkedTo, theirs));
  const where = (which: SQL) => sql`select id from ${TABLES[kind]} where ${which}`;
  return sql`${id} in (${where(inArray(address, ruled))} union ${where(inArray(conversationId, branches))})`;
}
