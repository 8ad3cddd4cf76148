import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Config } from "#platform/base/config.ts";
import { HOUR } from "#platform/base/time.ts";

export function backupFolder({ env, dataDir }: Config): string {
  return resolve(env.SORTROOM_BACKUP_DIR || resolve(dataDir, "backups"));
}

/** The files whose names end so, newest first. One dated in the future was written under a wrong clock, and comes last. */
export async function filesIn(folder: string, ending: string) {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending));
  const files = await Promise.all(
    names.map((name) =>
      stat(join(folder, name)).then(
        ({ size, mtimeMs }) => [{ name, size, at: mtimeMs }],
        () => [],
      ),
    ),
  );
  const rank = (at: number) => (at > Date.now() + HOUR ? 0 : at);
  return files.flat().sort((one, other) => rank(other.at) - rank(one.at));
}

/** The time, as a part of a file's name. */
export function fileStamp(): string {
  return new Date().toISOString().slice(0, -1).replace(/[:.]/g, "-");
}
