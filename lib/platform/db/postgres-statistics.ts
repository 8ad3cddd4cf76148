import type pg from "pg";
import { startPump } from "#platform/base/pump.ts";
import { SECOND } from "#platform/base/time.ts";

const ROWS_WORTH_A_LOOK = 100;
/** Up to eight pages, any plan is quick. */
const DOUBLED = `select oid::regclass::text as name from pg_class
  where oid = any($1::regclass[]) and pg_relation_size(oid) > (2 * relpages::bigint + 8) * current_setting('block_size')::int`;

/**
 * A plan that was made for a small table reads all of it, and stands until the next ANALYZE. Autovacuum may take a
 * minute to get there, in which a backlog reads the table once for each mail. So one that has doubled is analyzed now.
 */
export function keepStatistics(pool: pg.Pool) {
  const inserted = new Map<string, number>();
  const { stop } = startPump("database statistics", async () => {
    const grown = [...inserted].flatMap(([table, rows]) => (rows >= ROWS_WORTH_A_LOOK ? table : []));
    for (const table of grown) inserted.delete(table);
    const doubled = grown.length > 0 ? (await pool.query(DOUBLED, [grown])).rows : [];
    for (const { name } of doubled) await pool.query(`analyze (skip_locked) ${name}`);
    return SECOND / 2;
  });
  return { stop, noteRows: (table: string, rows: number) => inserted.set(table, (inserted.get(table) ?? 0) + rows) };
}
