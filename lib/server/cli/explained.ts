import { type Config, createConfig } from "#platform/base/config.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { backupFolder } from "#platform/db/backup/folder.ts";
import { backupToRestore } from "#platform/db/backup/newest.ts";
import { dialect } from "#platform/db/dialect.ts";
import { knownError, LOST, needsRestore } from "#platform/db/failures.ts";

/** The error as a person should read it, if it is a known one. Where only a restore helps, it names the command. */
export async function explained(cause: unknown, dataDir: string): Promise<SortroomError | undefined> {
  const error = knownError(cause);
  if (!error || !needsRestore(error.problem)) return error;
  const config = createConfig(dataDir, "");
  const otherWays = error.problem.code === LOST.code ? `${IF_NOT_LOST}\n` : "";
  return new SortroomError(error.kind, { ...error.problem, remedy: otherWays + (await howToRestore(config)) });
}

const IF_NOT_LOST = `${
  dialect === "postgres"
    ? "If the data is elsewhere, check DATABASE_URL. To move it here from SQLite, first run `sortroom backup` without DATABASE_URL, and restore that file."
    : "If the data is in PostgreSQL, set DATABASE_URL."
} To begin with nothing, give a new folder with --data.`;

async function howToRestore(config: Config): Promise<string> {
  const backup = await backupToRestore(config);
  const command = `\n\n  sortroom restore ${backup ? quoted(backup.path) : "FILE"} --data ${quoted(config.dataDir)}\n`;
  if (!backup)
    return `There is no usable backup in ${backupFolder(config)}. If you have one elsewhere, restore it:${command}`;
  const made = `${new Date(backup.at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const doubt = backup.certain ? "" : ", after checking that it is this installation's";
  return `Restore the newest whole backup, made at ${made}${doubt}:${command}`;
}

/** As a shell needs it. */
function quoted(path: string): string {
  return /^[\w./:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
