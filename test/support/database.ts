import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { FORMAT_TABLE, migrationsFor } from "#platform/db/migrations.ts";

let migrated: Buffer;

/** Gives a new data folder SQLite's tables, which costs far less than migrating for each test. */
export function copyTablesInto(dataDir) {
  if (dialect !== "sqlite") return;
  migrated ??= new Database(":memory:").exec([FORMAT_TABLE, ...migrationsFor("sqlite").flat()].join(";")).serialize();
  writeFileSync(join(dataDir, DATABASE_FILE), migrated);
}

/** An empty database for one test: the variables that name it, and how to drop it. SQLite needs only a folder. */
export async function freshDatabase() {
  const server = process.env.DATABASE_URL;
  if (!server) return { env: {}, drop: async () => {} };
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const url = Object.assign(new URL(server), { pathname: name }).href;
  await administer(server, `create database ${name}`);
  return { env: { DATABASE_URL: url }, drop: () => administer(server, `drop database ${name} with (force)`) };
}

async function administer(server, statement) {
  const { default: pg } = await import("pg");
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
