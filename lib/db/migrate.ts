import { readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "../base/config.ts";
import { SortroomError } from "../base/errors.ts";
import { dialect } from "./dialect.ts";
import { createSearchIndexes } from "./search.ts";
import type { Store } from "./store.ts";

/** The database's format is the number of migrations applied to it. */
export async function migrate(store: Store): Promise<void> {
  const { execute } = store.driver;
  const migrations = readMigrationFiles({ migrationsFolder: packagePath("drizzle", dialect) });
  await store.transaction(async () => {
    await execute("create table if not exists migrations (format integer primary key)");
    const format = (await execute("select format from migrations")).length;
    if (format > migrations.length) throw newerData(format, migrations.length);
    for (const [position, migration] of migrations.entries()) {
      if (position < format) continue;
      for (const statement of migration.sql) await execute(statement);
      await execute(`insert into migrations values (${position + 1})`);
    }
    await createSearchIndexes(store);
  }, "migrations");
}

function newerData(format: number, known: number): SortroomError {
  return new SortroomError("invalid", {
    code: "newer-data",
    message: `This data was written by a newer Sortroom (format ${format}; this one reads up to ${known}).`,
    remedy: "Upgrade Sortroom, or restore a backup made by this version.",
  });
}
