import Database from "better-sqlite3";
import { FORMAT_TABLE, migrationsFor } from "./migrations.ts";

export interface Shape {
  name: string;
  /** `owner` is the table that a foreign key points to. */
  columns: { name: string; type: string; key: number; owner: string | null }[];
}

const COLUMNS = `select own.name as "table", field.name, lower(field.type) as type, field.pk as key, link."table" as owner
  from sqlite_master own join pragma_table_info(own.name) field
  left join pragma_foreign_key_list(own.name) link on link."from" = field.name where own.type = 'table'`;

let known: Shape[] | undefined;

/** Sortroom's tables, as its migrations make them. So none that is added later is missed, and nobody else's is touched. */
export function shapes(): Shape[] {
  known ??= readShapes();
  return known;
}

export function columnsOf(table: string): Shape["columns"] {
  return shapes().find(({ name }) => name === table)?.columns ?? [];
}

/** The tables with whose rows this one's are deleted, directly or through others. */
export function ownersOf(table: string): string[] {
  return columnsOf(table).flatMap(({ owner }) => (owner ? [owner, ...ownersOf(owner)] : []));
}

function readShapes(): Shape[] {
  const model = new Database(":memory:").exec(FORMAT_TABLE);
  for (const statement of migrationsFor("sqlite").flat()) model.exec(statement);
  const all = model.prepare<[], Shape["columns"][number] & { table: string }>(COLUMNS).all();
  model.close();
  return [...Map.groupBy(all, ({ table }) => table)].map(([name, columns]) => ({ name, columns }));
}
