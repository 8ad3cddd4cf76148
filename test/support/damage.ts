import { readFileSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";

export function overwrite(file, offset, length) {
  writeFileSync(file, readFileSync(file).fill(0x55, offset, offset + length));
}

/** Overwrites the first page of a table in an SQLite file that nothing has open. */
export function damageTable(file, table) {
  const database = new Database(file);
  const page = database.prepare("select rootpage from sqlite_master where name = ?").pluck().get(table);
  database.close();
  overwrite(file, (page - 1) * 4096, 4096);
}
