import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { onTestFinished, vi } from "vitest";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { FORMAT_TABLE, migrationsFor } from "#platform/db/migrations.ts";
import { startApp } from "./app.ts";
import { scratchFolder } from "./scratch.ts";

// Commit 2f471cb wrote both test/formats/waiting-1 files, from one installation, at 09:00 UTC on 1 June 2026.
const SIX_MINUTES_LATER = Date.parse("2026-06-01T09:06:00Z");
const SORTROOM_SECRET = "the secret of the sample installation";
export const ASSISTANT_TOKEN = "xU3CzzOlnz4VdXNCOqY99RyOv3V0PF2ScfXoZNgDSIk";

/** That installation's "db" or "backup", as a file that `change` has had its way with. */
export function releasedFile(kind, change = (_file) => {}) {
  const path = join(scratchFolder(), kind);
  writeFileSync(path, gunzipSync(readFileSync(join(import.meta.dirname, `../formats/waiting-1.${kind}.gz`))));
  const file = new Database(path);
  change(file);
  file.close();
  return path;
}

/** Starts the app on that installation, "in place" or "as a backup". */
export async function openReleased(how, { env = {}, change = undefined } = {}) {
  vi.useFakeTimers({ toFake: ["Date"], now: SIX_MINUTES_LATER, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const options = { flow: null, env: { ...env, SORTROOM_SECRET } };
  if (how === "as a backup") return startApp({ ...options, backup: releasedFile("backup", change) });
  const app = await startApp(options);
  await app.stop();
  await putInPlace(releasedFile("db", change), app.dataDir, app.env);
  await app.start();
  return app;
}

/** Makes the file the installation's database, still in format 1. */
export async function putInPlace(path, dataDir, env) {
  if (dialect === "sqlite") return writeFileSync(join(dataDir, DATABASE_FILE), readFileSync(path));
  const { openPostgres } = await import("#platform/db/postgres.ts");
  const { execute, transact, jobs, close } = await openPostgres(env.DATABASE_URL, () => {});
  const file = new Database(path);
  await transact(async () => {
    await execute("drop schema public cascade; create schema public");
    for (const statement of [FORMAT_TABLE, ...migrationsFor("postgres")[0]]) await execute(statement);
    const columns = await execute(
      "select table_name::text, column_name::text, data_type::text from information_schema.columns where table_schema = 'public' and table_name not in ('migrations', 'jobs')",
    );
    for (const [table, own] of Map.groupBy(columns, ([table]) => table)) {
      for (const row of file.prepare(`select * from "${table}"`).all()) {
        await execute(
          `insert into "${table}" (${own.map(([, name]) => `"${name}"`)}) values (${own.map((_, at) => `$${at + 1}`)})`,
          own.map(([, name, type]) => (type.startsWith("timestamp") && row[name] ? new Date(row[name]) : row[name])),
        );
      }
    }
    for (const { lane, name, payload, due_at } of file.prepare("select * from jobs").all())
      await jobs.add(lane, [{ name, payload: JSON.parse(payload), dueAt: due_at }]);
  }).finally(close);
  file.close();
}
