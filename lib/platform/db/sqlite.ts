import { AsyncLocalStorage } from "node:async_hooks";
import Database from "better-sqlite3";
import { getTableColumns, getTableName, type Table } from "drizzle-orm";
import { drizzle } from "drizzle-orm/sqlite-proxy";
import { sqliteJobs } from "#platform/jobs/sqlite-queue.ts";
import type { Db, Driver } from "./driver.ts";
import { makeShrinkable, spaceOf } from "./sqlite-space.ts";
import { takeTurns } from "./sqlite-turns.ts";
import type { LinkEnd } from "./thread-link.ts";

const CACHED_STATEMENTS = 500;

/** One connection writes, in turns with the other thread's; a second reads, and so never sees an open transaction. */
export function openSqlite(file: string, onError: (error: unknown) => void, link?: LinkEnd): Driver {
  const writer = new Database(file);
  makeShrinkable(writer);
  for (const pragma of ["journal_mode=WAL", "synchronous=FULL", "temp_store=MEMORY", "secure_delete=ON"]) {
    writer.pragma(pragma);
  }
  const reader = new Database(file, { readonly: true });
  // The system caches the file too. A reader's own cache lasts only until the next commit.
  writer.pragma("cache_size = -6000");
  reader.pragma("cache_size = -2000");
  const writing = statementsOf(writer);
  const reading = statementsOf(reader);
  const turns = takeTurns(writer, link);
  const current = new AsyncLocalStorage<{ open: boolean }>();

  function transact<Result>(work: () => Promise<Result>): Promise<Result> {
    if (current.getStore()?.open) return work();
    const transaction = { open: true };
    return turns.run(() =>
      current.run(transaction, work).finally(() => {
        transaction.open = false;
      }),
    );
  }

  async function execute(text: string, parameters: unknown[] = []): Promise<unknown[][]> {
    const values = parameters.map((value) => (typeof value === "boolean" ? Number(value) : value));
    try {
      if (current.getStore()?.open) return run(writing(text), values);
      if (/^\s*select/i.test(text)) return run(reading(text), values);
      return await transact(async () => run(writing(text), values));
    } catch (error) {
      onError(error);
      throw error;
    }
  }

  const proxy = drizzle(async (text, parameters) => ({ rows: await execute(text, parameters) }), undefined, {
    casing: "snake_case",
  });
  const db = proxy as unknown as Db;

  /** Drizzle takes longer to build a long insert than SQLite takes to run it, so one statement is reused. */
  function insertAll(table: Table, rows: Record<string, unknown>[]) {
    const columns = Object.entries(getTableColumns(table));
    const names = columns.map(([name]) => `"${name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)}"`);
    return transact(async () => {
      const insert = writing(`insert into "${getTableName(table)}" (${names}) values (${names.map(() => "?")})`);
      for (const row of rows) {
        insert.run(
          columns.map(([name, column]) => {
            const value = row[name] === undefined ? (column.defaultFn?.() ?? column.default) : row[name];
            return value == null ? null : column.mapToDriverValue(value);
          }),
        );
      }
    });
  }

  return {
    db,
    jobs: sqliteJobs(db, insertAll),
    transact,
    insertAll,
    execute,
    // One process owns the file and its transactions already take turns.
    lock: async () => {},
    announce: async () => {},
    session: () => undefined,
    enforceKeys: (on) => void writer.pragma(`foreign_keys = ${on}`),
    space: spaceOf(writer, transact, turns.idle),
    async scrub() {
      while (writer.inTransaction) await turns.idle();
      writer.pragma("wal_checkpoint(truncate)");
    },
    async close() {
      await turns.idle();
      reader.close();
      writer.close();
    },
  };
}

function run(statement: Database.Statement, values: unknown[]): unknown[][] {
  if (statement.reader) return statement.raw().all(values) as unknown[][];
  statement.run(values);
  return [];
}

function statementsOf(connection: Database.Database) {
  const cache = new Map<string, Database.Statement>();
  return (text: string) => {
    if (cache.size > CACHED_STATEMENTS) cache.clear();
    const statement = cache.get(text) ?? connection.prepare(text);
    cache.set(text, statement);
    return statement;
  };
}
