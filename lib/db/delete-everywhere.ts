import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/** The names of the tables that have this column, so that removing something cannot miss a table added later. */
async function tablesWith({ driver }: Store, column: string): Promise<string[]> {
  const rows = await driver.execute(
    dialect === "postgres"
      ? "select table_name::text from information_schema.columns where table_schema = current_schema() and column_name = $1"
      : "select own.name from sqlite_master own, pragma_table_info(own.name) field where own.type = 'table' and field.name = ?",
    [column],
  );
  return rows.map(([name]) => String(name));
}

/** Deletes, from every table that has the column, the rows whose value is among those that `query` selects for `id`. */
export async function deleteEverywhere(store: Store, column: string, query: string, id: string): Promise<void> {
  const values = dialect === "postgres" ? query.replace("?", "$1") : query;
  for (const table of await tablesWith(store, column)) {
    await store.driver.execute(`delete from "${table}" where ${column} in (${values})`, [id]);
  }
}
