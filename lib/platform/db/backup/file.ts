import { statSync } from "node:fs";
import { crc32 } from "node:zlib";
import Database from "better-sqlite3";

/**
 * A backup is an SQLite database, whichever database it came from. So any later version can bring it up to date
 * with its ordinary migrations, and any SQLite tool can read it. This marks it as ours.
 */
export const APPLICATION_ID = 0x536f7274;

/** Only a compressed backup has this table, which holds the rows of the others. */
export const BLOCKS = "compressed_rows";
export const IS_COMPRESSED = `select 1 from sqlite_master where name = '${BLOCKS}'`;

/** Rebuilt after a restore, true only while a process runs, or enough to sign in with. */
const LEFT_OUT = [
  "migrations",
  "leases",
  "presence",
  "sessions",
  "assistant_connections",
  "assistant_tokens",
  "sign_in_attempts",
  "verifications",
  "unindexed_messages",
  "knowledge_passages",
];

export interface TableShape {
  name: string;
  columns: string[];
}

export function tablesIn(file: Database.Database): TableShape[] {
  const names = file
    .prepare<[], string>("select name from sqlite_master where type = 'table' and name not like 'sqlite%'")
    .pluck()
    .all();
  const columns = file.prepare<[string], string>("select name from pragma_table_info(?)").pluck();
  return names
    .filter((name) => name !== BLOCKS && !LEFT_OUT.includes(name))
    .map((name) => ({ name, columns: columns.all(name) }));
}

export function listOf({ columns }: TableShape): string {
  return columns.map((column) => `"${column}"`).join(", ");
}

/** Undefined if the file is missing, or cannot be read as `read` expects. */
export function peekInto<Result>(path: string, read: (file: Database.Database) => Result): Result | undefined {
  let file: Database.Database | undefined;
  try {
    // Opening an empty file would delete the write-ahead log beside it.
    if (statSync(path).size === 0) return undefined;
    file = new Database(path, { readonly: true });
    return read(file);
  } catch {
    return undefined;
  } finally {
    file?.close();
  }
}

export function isBackup(file: Database.Database): boolean {
  return file.pragma("application_id", { simple: true }) === APPLICATION_ID;
}

/** Why it cannot be restored. */
export function faultIn(file: Database.Database): string | undefined {
  if (!isBackup(file)) return "it is not a Sortroom backup";
  return file.pragma("quick_check", { simple: true }) === "ok" && hasWholeBlocks(file) ? undefined : "it is damaged";
}

export function isCompressed(file: Database.Database): boolean {
  return file.prepare(IS_COMPRESSED).get() !== undefined;
}

function hasWholeBlocks(file: Database.Database): boolean {
  if (!isCompressed(file)) return true;
  const blocks = file.prepare<[], { checksum: number; block: Buffer }>(`select checksum, block from ${BLOCKS}`);
  return Iterator.from(blocks.iterate()).every(({ checksum, block }) => crc32(block) === checksum);
}

/** Where a backup was made. */
export interface Origin {
  mark: string | null;
  dataDir: string;
  backupFolder: string;
}

/** As a view, which no version takes for a table to restore. */
export function writeOrigin(file: Database.Database, origin: Origin): void {
  file.exec(`create view origin as select ${file.prepare("select quote(?)").pluck().get(JSON.stringify(origin))}`);
}

/** Undefined for a backup that an older version wrote. */
export function originOf(file: Database.Database): Origin | undefined {
  if (!file.prepare("select 1 from sqlite_master where name = 'origin'").get()) return undefined;
  return JSON.parse(String(file.prepare("select * from origin").pluck().get()));
}
