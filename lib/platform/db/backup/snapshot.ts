import { join } from "node:path";
import Database from "better-sqlite3";
import type { Config } from "#platform/base/config.ts";
import { DATABASE_FILE, dialect } from "../dialect.ts";
import { withBytesApart } from "../large-values.ts";
import { unpackedRow } from "../packing.ts";
import type { TableShape } from "./file.ts";

/** The database as it stood at one moment, on a connection of its own, with values as SQLite stores them. */
export interface Snapshot {
  format: number;
  rows(table: TableShape): AsyncIterable<unknown[]>;
  close(): unknown;
}

export async function takeSnapshot(config: Config): Promise<Snapshot> {
  return dialect === "postgres" ? ofPostgres(config.env.DATABASE_URL) : ofSqlite(join(config.dataDir, DATABASE_FILE));
}

function ofSqlite(file: string): Snapshot {
  const source = new Database(file, { readonly: true }).exec("begin");
  const query = (text: string) => source.prepare<unknown[], unknown[]>(text).raw();
  return {
    format: source.prepare("select format from migrations").all().length,
    async *rows({ name, columns }) {
      const { list, complete } = withBytesApart((text, values) => query(text).all(...values), name, columns);
      for (const selected of query(`select ${list} from "${name}"`).iterate()) {
        const values = await complete(selected);
        yield Object.values(unpackedRow(name, Object.fromEntries(columns.map((column, at) => [column, values[at]]))));
      }
    },
    close: () => source.close(),
  };
}

/** Few, because a row can hold a long text. */
const ROWS_AT_ONCE = 50;

/** The jobs that pg-boss has not finished, in the shape of SQLite's queue. */
const PENDING_JOBS = `(select id::text, name as lane, data->>'name' as name, (data->'payload')::text as payload,
  start_after as due_at, 0 as attempts from pgboss.job where state <= 'active') as jobs`;

async function ofPostgres(connectionString: string | undefined): Promise<Snapshot> {
  const { default: pg } = await import("pg");
  const client = new pg.Client({ connectionString }).on("error", () => {});
  await client.connect();
  await client.query("begin isolation level repeatable read read only");
  const query = async (text: string, values: unknown[] = []): Promise<unknown[][]> =>
    (await client.query({ text, values, rowMode: "array" })).rows;
  return {
    format: (await client.query("select format from migrations")).rows.length,
    async *rows({ name, columns }) {
      const { list, complete } = withBytesApart(query, name, columns);
      await query(`declare copying cursor for select ${list} from ${name === "jobs" ? PENDING_JOBS : `"${name}"`}`);
      for (;;) {
        const rows = await query(`fetch ${ROWS_AT_ONCE} from copying`);
        if (rows.length === 0) break;
        // Whole numbers come as text, which SQLite's integer columns convert.
        for (const row of rows)
          yield (await complete(row)).map((value) =>
            typeof value === "boolean" || value instanceof Date ? Number(value) : value,
          );
      }
      await client.query("close copying");
    },
    close: () => client.end(),
  };
}
