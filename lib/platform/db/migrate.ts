import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "#platform/base/config.ts";
import { invalid } from "#platform/base/errors.ts";
import { IS_COMPRESSED, originOf, peekInto } from "./backup/file.ts";
import { backupFolder } from "./backup/folder.ts";
import { noteChanges, stopNotingChanges } from "./changes.ts";
import { dialect } from "./dialect.ts";
import { markFolder, markOf } from "./folder-mark.ts";
import { FORMAT_TABLE, migrationsFor, requireKnownFormat } from "./migrations.ts";
import { createSearchIndexes } from "./search.ts";
import type { Store } from "./store.ts";

/** Brings the database to this version's format, after a backup, in one transaction. */
export function migrate(store: Store, migrations = migrationsFor(dialect)): Promise<void> {
  return withFormat(store, async (format) => {
    requireKnownFormat(format, migrations.length);
    await requireNoCompressedBackup(store);
    if (format > 0 && format < migrations.length) {
      const { writeBackup } = await import("./backup/write.ts");
      markFolder(store.config);
      await writeBackup(store.config, upgradeBackupPath(store.config, format));
      await stopNotingChanges(store);
    }
    for (const statement of migrations.slice(format).flat()) await store.driver.execute(statement);
    await createSearchIndexes(store);
    await noteChanges(store);
  });
}

/** Put in the database's place, it would open with its mailboxes and none of their mail. */
async function requireNoCompressedBackup({ driver }: Store) {
  if (dialect === "postgres" || (await driver.execute(IS_COMPRESSED)).length === 0) return;
  throw invalid(
    "backup-as-database",
    "The database is a copy of a scheduled backup, which is compressed.",
    "Move it out of the data folder, and give it to `sortroom restore`. Nothing was changed.",
  );
}

/** Works while no other process can change the format. A new database has format 0. */
export function withFormat(store: Store, work: (format: number) => Promise<void>): Promise<void> {
  const { execute } = store.driver;
  return store.transaction(async () => {
    // Writing or checking a large backup keeps this connection waiting.
    if (dialect === "postgres") await execute("set local idle_in_transaction_session_timeout = 0");
    await execute(FORMAT_TABLE);
    await work((await execute("select format from migrations")).length);
  }, "migrations");
}

/** It replaces this installation's own from an earlier try, and never another's in a shared folder. */
function upgradeBackupPath(config: Config, format: number, copy = 1): string {
  const path = join(backupFolder(config), `before-upgrade-from-format-${format}${copy > 1 ? `-${copy}` : ""}.backup`);
  const free = !existsSync(path) || peekInto(path, originOf)?.mark === markOf(config);
  return free ? path : upgradeBackupPath(config, format, copy + 1);
}
