import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { restoreBackup } from "#features/privacy/restore.ts";
import { createConfig } from "#platform/base/config.ts";
import { invalid } from "#platform/base/errors.ts";
import { isBackup, peekInto } from "#platform/db/backup/file.ts";
import { openBackup } from "#platform/db/backup/load.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { setAsideIfUnusable } from "#platform/db/damage.ts";
import { lockFolder } from "#platform/db/folder-lock.ts";
import { scrub } from "#platform/db/search.ts";
import { openStore } from "#platform/db/store.ts";
import { hasSameSecret, openInstallation, unusable } from "./installation.ts";

export async function backup(file: string, options: { data: string }) {
  const store = await openInstallation(options.data);
  await store.close();
  if (existsSync(file) && !peekInto(file, isBackup)) {
    throw invalid("backup-over-file", `${file} exists and is not a Sortroom backup.`, "Give another file name.");
  }
  await writeBackup(store.config, resolve(file));
  console.log(
    `Wrote ${file} (${(statSync(file).size / 2 ** 20).toFixed(1)} MB). It leaves out the secret that opens stored passwords; keep that apart.`,
  );
}

export async function restore(file: string, options: { data: string }) {
  const config = createConfig(options.data, "");
  const unlock = await Promise.resolve(config.dataDir).then(lockFolder).catch(unusable(config.dataDir));
  // Nothing is set aside for a file that will not do.
  openBackup(file).close();
  const aside = await setAsideIfUnusable(config).catch(unusable(config.dataDir));
  if (aside) console.log(`The database that was here is now ${aside}. Delete it once you no longer need it.`);
  let erasures = 0;
  const store = await openStore(config, {
    async restore(empty) {
      erasures = await restoreBackup(empty, file);
    },
  }).catch(unusable(config.dataDir));
  if (erasures > 0) await scrub(store);
  console.log("Restored. Sending is paused: start Sortroom, let it sync, check what waits, then resume sending.");
  console.log(
    erasures > 0
      ? `Erasures made after the backup were applied again: ${erasures}.`
      : "No record of a later erasure was found. If you have erased anybody since the backup, erase them again.",
  );
  if (!(await hasSameSecret(store))) {
    console.log(
      "The backup was made with another secret. Put that in SORTROOM_SECRET, or enter the passwords and keys again in Settings.",
    );
  }
  await store.close();
  unlock();
}
