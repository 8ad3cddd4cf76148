import { type Column, Placeholder, type SQL, sql } from "drizzle-orm";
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

/** Like `inArray`, but one statement serves lists of any length. A placeholder takes the list as JSON. */
export function among(column: Column, values: string[] | Placeholder): SQL {
  const list = values instanceof Placeholder ? values : JSON.stringify(values);
  return dialect === "postgres"
    ? sql`${column} = any(array(select json_array_elements_text(${list}::json)))`
    : sql`${column} in (select value from json_each(${list}))`;
}
