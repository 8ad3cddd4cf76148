import { type Column, type SQL, sql } from "drizzle-orm";
import type { Page } from "#core/operations/operation.ts";

/** Lists run newest first, by a time and then the id, so that new rows never shift a page. */
export function before(cursor: string | undefined, time: Column, id: Column): SQL | undefined {
  if (!cursor) return undefined;
  const [at, lastId = ""] = cursor.split("_");
  return sql`(${time}, ${id}) < (${Math.trunc(Number(at)) || 0}, ${lastId})`;
}

/** `rows` holds one more than `limit` if there is a next page. */
export function pageOf<Row extends { id: string }>(
  rows: Row[],
  limit: number,
  total: number | undefined,
  timeOf: (row: Row) => number,
): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), total: total ?? 0, next: last ? `${timeOf(last)}_${last.id}` : null };
}
