import * as pg from "drizzle-orm/pg-core";
import * as sqlite from "drizzle-orm/sqlite-core";
import { dialect } from "./dialect.ts";

const pgBytes = pg.customType<{ data: Buffer }>({ dataType: () => "bytea" });
/** Stored as text, since jsonb reorders keys (a flow's order matters) and refuses some strings. */
const pgJson = pg.customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (value) => JSON.parse(value),
});

const postgresBuilders = {
  table: pg.pgTable,
  index: pg.index,
  uniqueIndex: pg.uniqueIndex,
  primaryKey: pg.primaryKey,
  text: () => pg.text(),
  /** Also times, in epoch milliseconds. */
  integer: () => pg.bigint({ mode: "number" }),
  real: () => pg.doublePrecision(),
  boolean: () => pg.boolean(),
  /** Only for libraries that insist on `Date`. */
  date: () => pg.timestamp({ withTimezone: true }),
  json: <Value>() => pgJson().$type<Value>(),
  bytes: () => pgBytes(),
};

const sqliteBuilders: Record<keyof typeof postgresBuilders, unknown> = {
  table: sqlite.sqliteTable,
  index: sqlite.index,
  uniqueIndex: sqlite.uniqueIndex,
  primaryKey: sqlite.primaryKey,
  text: () => sqlite.text(),
  integer: () => sqlite.integer(),
  real: () => sqlite.real(),
  boolean: () => sqlite.integer({ mode: "boolean" }),
  date: () => sqlite.integer({ mode: "timestamp_ms" }),
  json: () => sqlite.text({ mode: "json" }),
  bytes: () => sqlite.blob({ mode: "buffer" }),
};

/** The schema is written once against these builders, which are typed as PostgreSQL's. */
export const { table, index, uniqueIndex, primaryKey, text, integer, real, boolean, date, json, bytes } =
  dialect === "postgres" ? postgresBuilders : (sqliteBuilders as typeof postgresBuilders);

/** The times that Better Auth wants in each of its tables. */
export const stamps = () => ({ createdAt: date().notNull(), updatedAt: date().notNull() });

/** A foreign key: the row is deleted with its owner. */
export const belongsTo = (owner: () => { id: pg.AnyPgColumn }) =>
  text().references(() => owner().id, { onDelete: "cascade" });
