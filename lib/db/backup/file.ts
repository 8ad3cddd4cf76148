import Database from "better-sqlite3";

/**
 * A backup is an SQLite database, whichever database it came from. So any later version can bring it up to date
 * with its ordinary migrations, and any SQLite tool can read it. This marks it as ours.
 */
export const APPLICATION_ID = 0x536f7274;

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
  return names.filter((name) => !LEFT_OUT.includes(name)).map((name) => ({ name, columns: columns.all(name) }));
}

export function listOf({ columns }: TableShape): string {
  return columns.map((column) => `"${column}"`).join(", ");
}

export function isBackup(path: string): boolean {
  let file: Database.Database | undefined;
  try {
    file = new Database(path, { readonly: true });
    return file.pragma("application_id", { simple: true }) === APPLICATION_ID;
  } catch {
    return false;
  } finally {
    file?.close();
  }
}
