import Database from "better-sqlite3";
import { FORMAT_TABLE, migrationsFor } from "./migrations.ts";

export interface Shape {
  name: string;
  columns: { name: string; type: string; key: boolean }[];
}

let known: Shape[] | undefined;

/** Sortroom's tables, as its migrations make them. So none that is added later is missed, and nobody else's is touched. */
export function shapes(): Shape[] {
  known ??= readShapes();
  return known;
}

/** The names of the tables that have this column. */
export function tablesWith(column: string): string[] {
  return shapes()
    .filter(({ columns }) => columns.some(({ name }) => name === column))
    .map(({ name }) => name);
}

export function columnsOf(table: string): Shape["columns"] {
  return shapes().find(({ name }) => name === table)?.columns ?? [];
}

function readShapes(): Shape[] {
  const model = new Database(":memory:").exec(FORMAT_TABLE);
  for (const statement of migrationsFor("sqlite").flat()) model.exec(statement);
  const columns = model
    .prepare<[], { owner: string; name: string; type: string; pk: number }>(
      "select own.name as owner, field.name, lower(field.type) as type, field.pk from sqlite_master own, pragma_table_info(own.name) field where own.type = 'table'",
    )
    .all();
  model.close();
  return [...Map.groupBy(columns, ({ owner }) => owner)].map(([table, own]) => ({
    name: table,
    columns: own.map(({ name, type, pk }) => ({ name, type, key: pk > 0 })),
  }));
}
