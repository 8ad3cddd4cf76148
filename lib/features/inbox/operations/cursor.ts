import { asc, type Column, desc, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Page } from "#core/operations/operation.ts";

/** Lists run by some numbers and then the id. A cursor holds those of the last row, so that new rows never shift a page. */
export interface Order {
  by: SQLWrapper[];
  id: Column;
  descending?: boolean;
}

export const orderBy = ({ by, id, descending }: Order) => [...by, id].map(descending ? desc : asc);

export function after(cursor: string | undefined, { by, id, descending }: Order): SQL | undefined {
  if (!cursor) return undefined;
  const parts = cursor.split("_");
  const numbers = by.map((_, at) => (Number.isSafeInteger(Number(parts[at])) ? Number(parts[at]) : 0));
  const row = (values: unknown[]) =>
    sql`(${sql.join(
      values.map((value) => sql`${value}`),
      sql`, `,
    )})`;
  return sql`${row([...by, id])} ${sql.raw(descending ? "<" : ">")} ${row([...numbers, parts[by.length] ?? ""])}`;
}

/** For a list that runs newest first. */
export const before = (cursor: string | undefined, time: Column, id: Column) =>
  after(cursor, { by: [time], id, descending: true });

/** `rows` holds one more than `limit` if there is a next page. */
export function pageOf<Row extends { id: string }>(
  rows: Row[],
  limit: number,
  total: number | undefined,
  positionOf: (row: Row) => number | string,
): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last ? `${positionOf(last)}_${last.id}` : null;
  return { items: rows.slice(0, limit), total: total ?? 0, next };
}
