import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { selectAmong } from "#platform/db/any-table.ts";
import { dialect } from "#platform/db/dialect.ts";

/** The tables in which any value matches, found without the product's own search. */
export async function tablesHolding(store, pattern) {
  const { driver } = store;
  const tables = await driver.execute(
    dialect === "postgres"
      ? "select format('%I.%I', schemaname, tablename), tablename::text from pg_tables where schemaname in ('public', 'pgboss')"
      : "select name, name from sqlite_master where type = 'table'",
  );
  const textOf = (value) => (typeof value === "object" && !Buffer.isBuffer(value) ? JSON.stringify(value) : `${value}`);
  const holding = [];
  for (const [table, name] of tables) {
    const values = (await driver.execute(`select * from ${table}`)).flat();
    // Packed mail is not text.
    if (name === "messages")
      values.push(...(await selectAmong(store, name, "direction", ["in", "out"])).flatMap(Object.values));
    if (values.some((value) => pattern.test(textOf(value)))) holding.push(name);
  }
  return holding.sort();
}

/** The files directly in a folder whose bytes match. */
export function filesHolding(folder, pattern) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && pattern.test(readFileSync(join(folder, entry.name), "latin1")))
    .map(({ name }) => name);
}
