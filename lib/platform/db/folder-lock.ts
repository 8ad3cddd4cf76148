import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { conflict, messageOf } from "#platform/base/errors.ts";

/** Held by the operating system, so it ends with the process, even on kill -9. Returns how to release it. */
export function lockFolder(dataDir: string): () => void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dataDir, "lock"), { timeout: 0 });
  try {
    lock.exec("begin exclusive");
  } catch (error) {
    lock.close();
    // Without SQLite's code, which would put the blame on the database.
    if (!(error instanceof Database.SqliteError) || error.code !== "SQLITE_BUSY")
      throw new Error(`its file "lock": ${messageOf(error)}`);
    throw conflict(
      "already-running",
      `Another Sortroom is already running on ${dataDir}.`,
      "Stop it first, or give this one its own folder with --data.",
    );
  }
  return () => void lock.close();
}
