import { dialect } from "./dialect.ts";
import { tablesWith } from "./shapes.ts";
import type { Store } from "./store.ts";

/** Deletes, from every table that has the column, the rows whose value is among those that `query` selects for `id`. */
export async function deleteEverywhere(store: Store, column: string, query: string, id: string): Promise<void> {
  const values = dialect === "postgres" ? query.replace("?", "$1") : query;
  for (const table of tablesWith(column)) {
    await store.driver.execute(`delete from "${table}" where ${column} in (${values})`, [id]);
  }
}
