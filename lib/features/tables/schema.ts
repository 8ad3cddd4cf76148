import type { Problem } from "#platform/base/errors.ts";
import { index, integer, json, primaryKey, table, text, uniqueIndex } from "#platform/db/columns.ts";
import { sharedColumns } from "#platform/db/sharing.ts";

/** How to read a table's file, where the file cannot tell. */
export interface ReadOptions {
  encoding?: string;
  sheet?: string;
  /** Counted from 1. */
  headerRow?: number;
}

export interface TableSource {
  /** Sealed, since an export link often holds a token. */
  url: string;
  host: string;
  secret?: string;
  everyMinutes: number;
}

export const lookupTables = table(
  "lookup_tables",
  {
    id: text().primaryKey(),
    /** The name as flows match it. */
    key: text().notNull(),
    name: text().notNull(),
    columns: json<{ key: string; title: string }[]>().notNull(),
    /** The column that says whose a row is. Null declares the table public. */
    addressColumn: text(),
    /** Names the current rows. New ones are written beside them, and then take over at once. */
    batch: text().notNull(),
    rowCount: integer().notNull(),
    /** Rows of a pinned table that name no address, and so can never be found. */
    unownedRows: integer().notNull(),
    options: json<ReadOptions>().notNull(),
    source: json<TableSource>(),
    /** A hash of the rows, so that an unchanged refresh writes nothing. */
    digest: text().notNull(),
    updatedAt: integer().notNull(),
    checkedAt: integer().notNull(),
    /** Why the last refresh failed. */
    problem: json<Problem>(),
    ...sharedColumns(),
  },
  (one) => [uniqueIndex("lookup_tables_key").on(one.key)],
);

export type LookupTable = typeof lookupTables.$inferSelect;

export const lookupRows = table(
  "lookup_rows",
  {
    /** Empty in a public table. A row that names two addresses is stored for each. */
    address: text().notNull(),
    batch: text().notNull(),
    position: integer().notNull(),
    cells: json<Record<string, string>>().notNull(),
  },
  (row) => [
    primaryKey({ columns: [row.address, row.batch, row.position] }),
    index("lookup_rows_batch").on(row.batch, row.position),
  ],
);

/** Finds a public table's rows by any column. A pinned table needs none, since a customer has few rows. */
export const lookupKeys = table(
  "lookup_keys",
  { batch: text().notNull(), key: text().notNull(), position: integer().notNull() },
  (entry) => [primaryKey({ columns: [entry.batch, entry.key, entry.position] })],
);
