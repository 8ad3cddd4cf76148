import { join } from "node:path";
import Database from "better-sqlite3";
import type { Config } from "#platform/base/config.ts";
import { DATABASE_FILE, dialect } from "../dialect.ts";
import { unpackedRow } from "../packing.ts";
import { listOf, type TableShape } from "./file.ts";

/** The database as it stood at one moment, on a connection of its own, with values as SQLite stores them. */
export interface Snapshot {
  format: number;
  rows(table: TableShape): Iterable<unknown[]> | AsyncIterable<unknown[]>;
  close(): unknown;
}

export async function takeSnapshot(config: Config): Promise<Snapshot> {
  return dialect === "postgres" ? ofPostgres(config.env.DATABASE_URL) : ofSqlite(join(config.dataDir, DATABASE_FILE));
}

function ofSqlite(file: string): Snapshot {
  const source = new Database(file, { readonly: true }).exec("begin");
  return {
    format: source.prepare("select format from migrations").all().length,
    *rows(table) {
      const query = source.prepare<[], Record<string, unknown>>(`select ${listOf(table)} from "${table.name}"`);
      for (const row of query.iterate()) yield Object.values(unpackedRow(table.name, row));
    },
    close: () => source.close(),
  };
}

/** Few, because a row can hold a 50 MB mail. */
const ROWS_AT_ONCE = 50;

/** The jobs that pg-boss has not finished, in the shape of SQLite's queue. */
const PENDING_JOBS = `(select id::text, name as lane, data->>'name' as name, (data->'payload')::text as payload,
  start_after as due_at, 0 as attempts from pgboss.job where state <= 'active') as jobs`;

async function ofPostgres(connectionString: string | undefined): Promise<Snapshot> {
  const { default: pg } = await import("pg");
  const client = new pg.Client({ connectionString }).on("error", () => {});
  await client.connect();
  await client.query("begin isolation level repeatable read read only");
  return {
    format: (await client.query("select format from migrations")).rows.length,
    async *rows(table) {
      await client.query(
        `declare copying cursor for select ${listOf(table)} from ${table.name === "jobs" ? PENDING_JOBS : `"${table.name}"`}`,
      );
      for (;;) {
        const { rows } = await client.query({ text: `fetch ${ROWS_AT_ONCE} from copying`, rowMode: "array" });
        if (rows.length === 0) break;
        // Whole numbers come as text, which SQLite's integer columns convert.
        yield* rows.map((row) =>
          row.map((value) => (typeof value === "boolean" || value instanceof Date ? Number(value) : value)),
        );
      }
      await client.query("close copying");
    },
    close: () => client.end(),
  };
}
