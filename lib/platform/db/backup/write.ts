import { mkdir, open, rename, rm, statfs, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import type { Config } from "#platform/base/config.ts";
import { messageOf, unavailable } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { DAMAGED, databaseFailure } from "../failures.ts";
import { markOf } from "../folder-mark.ts";
import { FORMAT_TABLE, migrationsFor } from "../migrations.ts";
import { ROOM_TO_LEAVE } from "../sqlite-space.ts";
import { writeRows } from "./blocks.ts";
import { APPLICATION_ID, BLOCKS, tablesIn, writeOrigin } from "./file.ts";
import { backupFolder } from "./folder.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

/** Copies the database while others use it. The file appears whole or not at all. */
export async function writeBackup(config: Config, path: string, { compressed = false } = {}): Promise<void> {
  const partial = `${path}.${newId()}.partial`;
  let snapshot: Snapshot | undefined;
  try {
    snapshot = await takeSnapshot(config);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(partial, "", { mode: 0o600 });
    const file = new Database(partial);
    await copy(config, snapshot, file, compressed).finally(() => file.close());
    const handle = await open(partial, "r+");
    await handle.sync().finally(() => handle.close());
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    // Damage can only be the database's. Any other failure is the new file's.
    const failure = databaseFailure(error);
    throw failure?.problem === DAMAGED ? failure : notWritten(path, messageOf(error));
  } finally {
    await snapshot?.close();
  }
}

async function copy(config: Config, snapshot: Snapshot, file: Database.Database, compressed: boolean) {
  // Each of its empty tables and indexes takes a page.
  if (compressed) file.exec("pragma page_size = 1024");
  file.exec("pragma journal_mode = memory; pragma synchronous = off; pragma foreign_keys = off");
  file.exec(`pragma application_id = ${APPLICATION_ID}; begin`);
  for (const statement of [FORMAT_TABLE, ...migrationsFor("sqlite").slice(0, snapshot.format).flat()])
    file.exec(statement);
  writeOrigin(file, { mark: markOf(config), dataDir: config.dataDir, backupFolder: backupFolder(config) });
  if (compressed) file.exec(`create table ${BLOCKS} (name text, checksum integer, block blob)`);
  async function written() {
    const { bavail, bsize } = await statfs(file.name);
    if (bavail * bsize < ROOM_TO_LEAVE) throw new Error("the disk is nearly full");
  }
  for (const table of tablesIn(file)) await writeRows(file, table, snapshot.rows(table), { compressed, written });
  file.exec("commit");
}

function notWritten(path: string, reason: string) {
  return unavailable(
    "backup-not-written",
    `The backup ${path} could not be written: ${reason}.`,
    "Check that its folder may be written to and has room.",
    { values: { path, reason } },
  );
}
