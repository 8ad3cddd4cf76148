import { join } from "node:path";
import type Database from "better-sqlite3";
import type { Config } from "#platform/base/config.ts";
import { markOf } from "../folder-mark.ts";
import { faultIn, originOf, peekInto } from "./file.ts";
import { backupFolder, filesIn } from "./folder.ts";

/**
 * The backup to restore: the newest that is whole and of an installation in use. In a shared folder, this data
 * folder's own come first. `certain` is false where the backup may be another installation's.
 */
export async function backupToRestore(
  config: Config,
): Promise<{ path: string; at: number; certain: boolean } | undefined> {
  const inside = join(config.dataDir, "backups");
  const mark = markOf(config);
  const found = [];
  for (const folder of new Set([backupFolder(config), inside])) {
    for (const { name, at } of await filesIn(folder, ".backup")) {
      const path = join(folder, name);
      found.push({ path, at, certain: folder === inside || peekInto(path, originOf)?.mark === mark });
    }
  }
  return found
    .sort((one, other) => Number(other.certain) - Number(one.certain))
    .find(({ path }) => peekInto(path, (file) => isUsed(file) && !faultIn(file)));
}

function isUsed(file: Database.Database): boolean {
  return file.prepare("select 1 from users union all select 1 from mailboxes limit 1").get() !== undefined;
}
