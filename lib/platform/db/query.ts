import { type Column, eq, getTableColumns, Placeholder, type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import { notFound } from "#platform/base/errors.ts";
import { dialect } from "./dialect.ts";
import type { Db } from "./driver.ts";
import { perStore, type Store } from "./store.ts";

let preparedCount = 0;

/** Builds a query once, for hot paths, where building costs more than running. Fill it with `sql.placeholder`. */
export function prepared<Result>(
  build: (db: Db) => { prepare(name: string): { execute(values?: Record<string, unknown>): Promise<Result> } },
): (store: Store, values?: Record<string, unknown>) => Promise<Result> {
  const name = `query-${preparedCount++}`;
  const queryFor = perStore((store) => build(store.db).prepare(name));
  return (store, values) => queryFor(store).execute(values);
}

/** Like `inArray`, but one statement serves lists of any length. A row stands for its id, and a placeholder takes JSON. */
export function among(column: Column | SQL, values: (string | { id: string })[] | Placeholder): SQL {
  const list =
    values instanceof Placeholder
      ? values
      : JSON.stringify(values.map((one) => (typeof one === "string" ? one : one.id)));
  return dialect === "postgres"
    ? sql`${column} = any(array(select json_array_elements_text(${list}::json)))`
    : sql`${column} in (select value from json_each(${list}))`;
}

/** Makes the function that reads a row by its id, or says that the `thing` does not exist. */
export function rowFinder<Table extends PgTable & { id: Column }>(table: Table, thing: string) {
  const query = prepared((db) =>
    db
      .select()
      .from(table as PgTable)
      .where(eq(table.id, sql.placeholder("id"))),
  );
  return async (store: Store, id: string): Promise<Table["$inferSelect"]> => {
    const [row] = await query(store, { id });
    if (!row) throw notFound(thing);
    return row;
  };
}

/** Some of a table's columns, to select. */
export function columns<Table extends PgTable, Name extends keyof Table["_"]["columns"]>(
  table: Table,
  ...names: Name[]
) {
  const all = getTableColumns(table);
  return Object.fromEntries(names.map((name) => [name, all[name]])) as Pick<Table["_"]["columns"], Name>;
}
