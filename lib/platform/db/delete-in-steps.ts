import { type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

const ROWS_AT_ONCE = 1000;

/** For any number of small rows, found by an index. On SQLite other writers wait meanwhile, so each step is a transaction. */
export async function deleteInSteps({ db }: Store, table: PgTable, which: SQL): Promise<void> {
  if (dialect === "postgres") return void (await db.delete(table).where(which));
  const some = sql`rowid in (select rowid from ${table} where ${which} limit ${ROWS_AT_ONCE})`;
  while ((await db.delete(table).where(some).returning({ gone: sql`1` })).length === ROWS_AT_ONCE);
}
