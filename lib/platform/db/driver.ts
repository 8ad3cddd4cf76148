import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { PgTable } from "drizzle-orm/pg-core";

export type Db = Pick<NodePgDatabase, "$count" | "select" | "selectDistinct" | "insert" | "update" | "delete">;

export interface QueuedJob {
  id: string;
  name: string;
  payload: unknown;
}

/** Durable jobs in lanes, so that a backlog in one lane does not hold up another. */
export interface JobQueue {
  add(lane: string, jobs: { name: string; payload: unknown; dueAt: number }[]): Promise<void>;
  /** Those that have been due for longest. */
  take(lane: string, most: number): Promise<QueuedJob[]>;
  finish(lane: string, id: string): Promise<void>;
  retry(lane: string, id: string): Promise<void>;
  /** Tells other processes that these jobs are still being worked on. */
  keep(lane: string, ids: string[]): Promise<void>;
}

/** Returns the room of deleted rows to the file system. */
export interface Space {
  /** Rewrites a file of format 1, once, so that it can shrink. It holds the thread, so call it before serving. */
  prepare(): Promise<void>;
  /** Works in short transactions, for about this many milliseconds. */
  giveBack(patience: number): Promise<void>;
}

/** All that differs between the two databases. */
export interface Driver {
  /** Sends each query to the caller's open transaction, if there is one. */
  db: Db;
  jobs: JobQueue;
  transact<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Takes turns with other transactions that name the same lock, until this one ends. */
  lock(name: string): Promise<void>;
  insertAll<Table extends PgTable>(table: Table, rows: Table["$inferInsert"][]): Promise<void>;
  /** For statements that Drizzle cannot express. Rows come as arrays. */
  execute(statement: string, parameters?: unknown[]): Promise<unknown[][]>;
  /** Tells the other processes, on commit. */
  announce(topic: string, key: string | undefined): Promise<void>;
  /** The name by which the server knows that this process is connected. It is new after each break. */
  session(): string | undefined;
  /** SQLite alters a table by dropping it, which must not cascade. It has no effect inside a transaction. */
  enforceKeys?(on: boolean): void;
  /** PostgreSQL looks after its own. */
  space?: Space;
  /** Removes the traces of deleted rows from the files, where that is in our hands. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

/** Called with no topic when announcements may have been missed. */
export type Listener = (topic?: string, key?: string) => void;
