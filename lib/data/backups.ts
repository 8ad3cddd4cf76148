import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { isSortroomError, type Problem } from "../base/errors.ts";
import { DAY } from "../base/time.ts";
import { backupFolder } from "../db/backup/folder.ts";
import { defineSetting } from "../db/settings.ts";
import type { Store } from "../db/store.ts";
import { dataPolicy } from "./policy.ts";

const SCHEDULED = /^sortroom-[\dT-]+\.backup$/;

/** In the database, so that the schedule holds whichever machine does the chores. */
export const backupState = defineSetting(
  "backup-state",
  z.object({ lastAt: z.number(), problem: z.custom<Problem>().nullable() }).default({ lastAt: 0, problem: null }),
);

export async function backUpIfDue(store: Store): Promise<void> {
  const [{ backupEveryDays }, { lastAt }] = await Promise.all([dataPolicy.get(store), backupState.get(store)]);
  // A new installation has nothing to lose yet; its schedule starts now.
  if (lastAt === 0) return backupState.set(store, { lastAt: Date.now(), problem: null });
  if (backupEveryDays === null || Date.now() - lastAt < backupEveryDays * DAY) return;
  await backUpNow(store).catch(async (error) => {
    if (!isSortroomError(error)) throw error;
    await backupState.set(store, { lastAt, problem: error.problem });
  });
}

/** Writes a backup into the backup folder, and only then removes the oldest. */
export async function backUpNow(store: Store): Promise<void> {
  const folder = backupFolder(store.config);
  const { writeBackup } = await import("../db/backup/write.ts");
  await writeBackup(
    store.config,
    join(folder, `sortroom-${new Date().toISOString().slice(0, -1).replace(/[:.]/g, "-")}.backup`),
  );
  await backupState.set(store, { lastAt: Date.now(), problem: null });
  const { backupsKept } = await dataPolicy.get(store);
  const files = await filesIn(folder);
  const surplus = files.filter(({ name }) => SCHEDULED.test(name)).slice(backupsKept);
  const abandoned = files.filter(({ name, at }) => /\.backup\.\w+\.partial$/.test(name) && Date.now() - at > DAY);
  for (const { name } of [...surplus, ...abandoned]) await rm(join(folder, name));
}

/** Newest first. */
export async function listBackups(store: Store) {
  return (await filesIn(backupFolder(store.config))).filter(({ name }) => name.endsWith(".backup"));
}

async function filesIn(folder: string) {
  const names = await readdir(folder).catch(() => []);
  const files = await Promise.all(
    names.map((name) => stat(join(folder, name)).then(({ size, mtimeMs }) => ({ name, size, at: mtimeMs }))),
  );
  return files.sort((one, other) => other.at - one.at);
}
