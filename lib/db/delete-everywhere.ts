import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/** The names of the tables that have this column, so that removing something cannot miss a table added later. */
export async function tablesWith({ driver }: Store, column: string): Promise<string[]> {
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

const AMONG =
  dialect === "postgres"
    ? "= any(array(select json_array_elements_text($1::json)))"
    : "in (select value from json_each(?))";

export async function deleteAmong(store: Store, table: string, column: string, values: string[]): Promise<void> {
  await store.driver.execute(`delete from "${table}" where "${column}" ${AMONG}`, [JSON.stringify(values)]);
}

/** Whole rows, by column name, as the database holds them. */
export async function selectAmong(
  store: Store,
  table: string,
  column: string,
  values: string[],
): Promise<Record<string, unknown>[]> {
  const names = await columnsOf(store, table);
  const rows = await store.driver.execute(
    `select ${names.map((name) => `"${name}"`)} from "${table}" where "${column}" ${AMONG}`,
    [JSON.stringify(values)],
  );
  return rows.map((row) => Object.fromEntries(names.map((name, position) => [name, row[position]])));
}

async function columnsOf({ driver }: Store, table: string): Promise<string[]> {
  const rows = await driver.execute(
    dialect === "postgres"
      ? "select column_name::text from information_schema.columns where table_schema = current_schema() and table_name = $1 order by ordinal_position"
      : "select name from pragma_table_info(?)",
    [table],
  );
  return rows.map(([name]) => String(name));
}
