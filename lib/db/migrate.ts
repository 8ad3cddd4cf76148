import { join } from "node:path";
import { backupFolder } from "./backup/folder.ts";
import { dialect } from "./dialect.ts";
import { FORMAT_TABLE, migrationsFor, requireKnownFormat } from "./migrations.ts";
import { createSearchIndexes } from "./search.ts";
import type { Store } from "./store.ts";

/** Brings the database to this version's format, after a backup, in one transaction. */
export async function migrate(
  store: Pick<Store, "config" | "driver" | "transaction">,
  migrations = migrationsFor(dialect),
): Promise<void> {
  const { execute } = store.driver;
  const inTurn = <Result>(work: (format: number) => Promise<Result>) =>
    store.transaction(async () => {
      await execute(FORMAT_TABLE);
      const format = (await execute("select format from migrations")).length;
      requireKnownFormat(format, migrations.length);
      return work(format);
    }, "migrations");

  const found = await inTurn(async (format) => format);
  if (found > 0 && found < migrations.length) {
    const { writeBackup } = await import("./backup/write.ts");
    await writeBackup(store.config, join(backupFolder(store.config), `before-upgrade-from-format-${found}.backup`));
  }
  await inTurn(async (format) => {
    for (const statement of migrations.slice(format).flat()) await execute(statement);
    await createSearchIndexes(store);
  });
}
