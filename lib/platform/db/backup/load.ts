import { chmod, copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import Database from "better-sqlite3";
import { invalid, isSortroomError, messageOf } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { dialect } from "../dialect.ts";
import { migrationsFor, requireKnownFormat } from "../migrations.ts";
import { ownersOf } from "../shapes.ts";
import type { Store } from "../store.ts";
import { expandBlocks } from "./blocks.ts";
import { faultIn, isCompressed, listOf, type TableShape, tablesIn } from "./file.ts";

const ROWS_AT_ONCE = 200;
const BYTES_AT_ONCE = 8 * 2 ** 20;

/** Replaces the store's rows with a backup's, and then calls `finish`, all in one transaction. */
export async function loadBackup(
  store: Store,
  path: string,
  finish: (file: Database.Database) => Promise<void>,
): Promise<void> {
  const scratch = join(store.config.dataDir, `${newId()}.partial`);
  try {
    const file = await openUpToDate(path, scratch);
    await store
      .transaction(async () => {
        const ownersFirst = tablesIn(file).sort(
          (one, other) => ownersOf(one.name).length - ownersOf(other.name).length,
        );
        for (const table of ownersFirst)
          await (table.name === "jobs" ? loadJobs(store, file) : loadTable(store, file, table));
        await finish(file);
      }, "migrations")
      .finally(() => file.close());
  } finally {
    await rm(scratch, { force: true });
  }
}

/** Refuses a file that is not a whole backup of a known format. */
export function openBackup(path: string): Database.Database {
  let file: Database.Database | undefined;
  try {
    file = new Database(path, { readonly: true, fileMustExist: true });
    const fault = faultIn(file);
    if (fault) throw new Error(fault);
    requireKnownFormat(formatOf(file), migrationsFor("sqlite").length);
    return file;
  } catch (error) {
    file?.close();
    if (isSortroomError(error)) throw error;
    throw invalid(
      "backup-unreadable",
      `${path} cannot be restored: ${messageOf(error)}.`,
      "Give a whole, uncompressed file that `sortroom backup` wrote. Nothing was changed.",
    );
  }
}

/** An older or a compressed backup is made ready in a copy, so that it stays as it is. */
async function openUpToDate(path: string, scratch: string): Promise<Database.Database> {
  const file = openBackup(path);
  const due = migrationsFor("sqlite").slice(formatOf(file));
  const compressed = isCompressed(file);
  if (due.length === 0 && !compressed) return file;
  file.close();
  await copyFile(path, scratch);
  // The copy has the backup's permissions, which may be to read only.
  await chmod(scratch, 0o600);
  // Dropping a table must not cascade, and inside a transaction no migration can turn the keys on again.
  const copy = new Database(scratch).exec("pragma foreign_keys = off; begin");
  if (compressed) expandBlocks(copy);
  for (const statement of due.flat()) copy.exec(statement);
  return copy.exec("commit");
}

function formatOf(file: Database.Database): number {
  return file.prepare("select format from migrations").all().length;
}

async function loadTable(store: Store, file: Database.Database, table: TableShape) {
  const { execute } = store.driver;
  const times = await timeColumns(store, table);
  let batch: unknown[][] = [];
  let bytes = 0;
  async function flush() {
    let count = 0;
    const tuples = batch.map((row) => `(${row.map(() => (dialect === "postgres" ? `$${++count}` : "?"))})`);
    if (batch.length > 0)
      await execute(`insert into "${table.name}" (${listOf(table)}) values ${tuples}`, batch.flat());
    batch = [];
    bytes = 0;
  }
  await execute(`delete from "${table.name}"`);
  for (const row of file
    .prepare<[], unknown[]>(`select ${listOf(table)} from "${table.name}"`)
    .raw()
    .iterate()) {
    batch.push(row.map((value, position) => (times[position] && value !== null ? new Date(Number(value)) : value)));
    for (const value of row) if (typeof value === "string" || Buffer.isBuffer(value)) bytes += value.length;
    if (batch.length === ROWS_AT_ONCE || bytes > BYTES_AT_ONCE) await flush();
  }
  await flush();
}

/** PostgreSQL reads all of SQLite's values as they are, except times. */
async function timeColumns({ driver }: Store, { name, columns }: TableShape): Promise<boolean[]> {
  if (dialect === "sqlite") return [];
  const rows = await driver.execute(
    "select column_name::text from information_schema.columns where table_schema = current_schema() and table_name = $1 and data_type like 'timestamp%'",
    [name],
  );
  return columns.map((column) => rows.some(([time]) => time === column));
}

async function loadJobs({ driver }: Store, file: Database.Database) {
  const rows = file
    .prepare<[], { lane: string; name: string; payload: string; due_at: number }>("select * from jobs")
    .all();
  for (const [lane, jobs] of Map.groupBy(rows, (row) => row.lane)) {
    await driver.jobs.add(
      lane,
      jobs.map(({ name, payload, due_at }) => ({ name, payload: JSON.parse(payload), dueAt: due_at })),
    );
  }
}
