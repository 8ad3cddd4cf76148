import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { createConfig } from "../base/config.ts";
import { SortroomError } from "../base/errors.ts";
import { restoreBackup } from "../data/restore.ts";
import { isBackup } from "../db/backup/file.ts";
import { writeBackup } from "../db/backup/write.ts";
import { lockFolder } from "../db/folder-lock.ts";
import { openStore } from "../db/store.ts";
import { hasSameSecret, openInstallation, unusable } from "./installation.ts";

export async function backup(file: string, options: { data: string }) {
  const store = await openInstallation(options.data);
  await store.close();
  if (existsSync(file) && !isBackup(file)) {
    throw new SortroomError("invalid", {
      code: "backup-over-file",
      message: `${file} exists and is not a Sortroom backup.`,
      remedy: "Give another file name.",
    });
  }
  await writeBackup(store.config, resolve(file));
  console.log(
    `Wrote ${file} (${(statSync(file).size / 2 ** 20).toFixed(1)} MB). It leaves out the secret that opens stored passwords; keep that apart.`,
  );
}

export async function restore(file: string, options: { data: string }) {
  const config = createConfig(options.data, "");
  const unlock = lockFolder(config.dataDir);
  const store = await openStore(config).catch(unusable(config.dataDir));
  await restoreBackup(store, file);
  console.log("Restored. Sending is paused: start Sortroom, let it sync, check what waits, then resume sending.");
  if (!(await hasSameSecret(store))) {
    console.log(
      "The backup was made with another secret. Put that in SORTROOM_SECRET, or enter the passwords and keys again in Settings.",
    );
  }
  await store.close();
  unlock();
}
