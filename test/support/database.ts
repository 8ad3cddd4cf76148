import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { inject } from "vitest";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { FORMAT_TABLE, migrationsFor } from "#platform/db/migrations.ts";
import { administer } from "./postgres-run.ts";

let migrated: Buffer;

/** Gives a new data folder SQLite's tables, which costs far less than migrating for each test. */
export function copyTablesInto(dataDir) {
  if (dialect !== "sqlite") return;
  migrated ??= new Database(":memory:")
    .exec(["pragma auto_vacuum = incremental", FORMAT_TABLE, ...migrationsFor("sqlite").flat()].join(";"))
    .serialize();
  writeFileSync(join(dataDir, DATABASE_FILE), migrated);
}

/** The variables that name an empty database for one test. SQLite needs only a folder. */
export async function freshDatabase() {
  const server = process.env.DATABASE_URL;
  if (!server) return { env: {} };
  const name = `${inject("databasePrefix")}_${randomUUID().replaceAll("-", "")}`;
  await administer(server, `create database ${name}`);
  return { env: { DATABASE_URL: Object.assign(new URL(server), { pathname: name }).href } };
}

const emptied = [];

const EMPTY_TABLES = `
  select pg_terminate_backend(pid, 5000) from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend';
  set session_replication_role = replica;
  do $$ declare name text; begin
    for name in select tablename from pg_tables where schemaname = 'public' and tablename <> 'migrations'
    loop execute format('delete from %I', name); end loop;
  end $$;
  delete from pgboss.job;
  select count(*)::int as format from migrations`;

/** A database with no rows. On PostgreSQL it may have an earlier test's tables, as making them takes half a second. */
export async function borrowDatabase() {
  const { env } = emptied.pop() ?? (await freshDatabase());
  return {
    env,
    async giveBack() {
      if (!env.DATABASE_URL) return;
      const results = await administer(env.DATABASE_URL, EMPTY_TABLES);
      if (results.at(-1).rows[0].format === migrationsFor("postgres").length) emptied.push({ env });
    },
  };
}
