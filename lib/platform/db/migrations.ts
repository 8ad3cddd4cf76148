import { readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "#platform/base/config.ts";
import { invalid } from "#platform/base/errors.ts";

/** The statements that lead to each format. A database's format is the number of migrations applied to it. */
export function migrationsFor(dialect: "postgres" | "sqlite"): string[][] {
  return readMigrationFiles({ migrationsFolder: packagePath("drizzle", dialect) }).map(({ sql }, position) => [
    ...sql,
    `insert into migrations values (${position + 1})`,
  ]);
}

export const FORMAT_TABLE = "create table if not exists migrations (format integer primary key)";

export function requireKnownFormat(format: number, known: number): void {
  if (format <= known) return;
  throw invalid(
    "newer-data",
    `This data was written by a newer Sortroom (format ${format}; this one reads up to ${known}).`,
    "Upgrade Sortroom, or restore a backup made by this version.",
  );
}
