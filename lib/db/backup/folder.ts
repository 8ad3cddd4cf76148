import { resolve } from "node:path";
import type { Config } from "../../base/config.ts";

export function backupFolder({ env, dataDir }: Config): string {
  return resolve(env.SORTROOM_BACKUP_DIR || resolve(dataDir, "backups"));
}
