import { statSync } from "node:fs";
import Database from "better-sqlite3";
import { DAMAGED, databaseFailure } from "./failures.ts";

export type FileState = "sound" | "empty" | "foreign" | "damaged";

/** SQLite takes a shorter file for a new one, and deletes the write-ahead log beside it. */
const SMALLEST_PAGE = 512;

/** Says what an SQLite file is, and changes nothing in it. With `whole` it reads every page. */
export default function inspectFile({ path, whole = false }: { path: string; whole?: boolean }): FileState {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size < SMALLEST_PAGE) return size === 0 ? "empty" : "damaged";
  const file = new Database(path, { readonly: true });
  try {
    const tables = file.prepare<[], string>("select name from sqlite_master where type = 'table'").pluck().all();
    if (tables.every((name) => name === "migrations")) return "empty";
    if (!["migrations", "mailboxes"].every((name) => tables.includes(name))) return "foreign";
    return !whole || file.pragma("quick_check(1)", { simple: true }) === "ok" ? "sound" : "damaged";
  } catch (error) {
    if (databaseFailure(error)?.problem === DAMAGED) return "damaged";
    throw error;
  } finally {
    file.close();
  }
}
