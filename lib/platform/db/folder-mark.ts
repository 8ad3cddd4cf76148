import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "#platform/base/config.ts";

const MARK = "installation";

/** Notes that the folder has an installation. A folder that may only be read, as PostgreSQL allows, goes without. */
export function markFolder(config: Config): void {
  try {
    writeFileSync(join(config.dataDir, MARK), randomUUID(), { flag: "wx", flush: true });
  } catch {}
}

/** Tells this folder's backups from those of another that has the same path, as containers have. */
export function markOf({ dataDir }: Config): string | null {
  return existsSync(join(dataDir, MARK)) ? readFileSync(join(dataDir, MARK), "utf8") : null;
}

/** A folder of format 1 has no mark, but its secret or its backups show the same. */
export function hasHeldInstallation({ dataDir }: Config): boolean {
  const backups = join(dataDir, "backups");
  return (
    [MARK, "secret"].some((name) => existsSync(join(dataDir, name))) ||
    (existsSync(backups) && readdirSync(backups).some((name) => name.endsWith(".backup")))
  );
}
