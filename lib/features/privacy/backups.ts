import { rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import type { Config } from "#platform/base/config.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { backupFolder, fileStamp, filesIn } from "#platform/db/backup/folder.ts";
import { requireUndamaged, SET_ASIDE } from "#platform/db/damage.ts";
import { needsRestore } from "#platform/db/failures.ts";
import { defineSetting } from "#platform/db/settings.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { dataPolicy } from "./policy.ts";

/** In the database, so that the schedule holds whichever machine does the recurring work. */
export const backupState = defineSetting(
  "backup-state",
  z.object({ lastAt: z.number(), problem: z.custom<Problem>().nullable() }).default({ lastAt: 0, problem: null }),
);

/**
 * The names of the backups that this database has written, oldest first. Only these are ever deleted, and in this
 * order, so neither a shared folder nor a wrong clock costs a good one.
 */
export const ownBackups = defineSetting("own-backups", z.array(z.string()).default([]));

const inTurn = perWorker(() => pLimit(1));

export function backUpIfDue(store: Store): Promise<void> {
  return inTurn(store)(async () => {
    const [{ backupEveryDays }, { lastAt }] = await Promise.all([dataPolicy.get(store), backupState.get(store)]);
    // A new installation has nothing to lose yet; its schedule starts now.
    if (lastAt === 0) return backupState.set(store, { lastAt: Date.now(), problem: null });
    // A last backup in the future was made under a wrong clock, and says nothing about when the next is due.
    const age = Date.now() - lastAt;
    if (backupEveryDays === null || (age > -HOUR && age < backupEveryDays * DAY)) return;
    await backUp(store).catch(async (error) => {
      if (!isSortroomError(error)) throw error;
      if (needsRestore(error.problem)) store.condition.checked(error.problem);
      else await backupState.set(store, { lastAt, problem: error.problem });
    });
  });
}

export function backUpNow(store: Store): Promise<void> {
  return inTurn(store)(() => backUp(store));
}

/** Writes a backup into the backup folder, and only then removes the oldest. */
async function backUp(store: Store) {
  const folder = backupFolder(store.config);
  const name = `sortroom-${fileStamp()}.backup`;
  const { writeBackup } = await import("#platform/db/backup/write.ts");
  await requireUndamaged(store);
  await writeBackup(store.config, join(folder, name), { compressed: true });
  const surplus = await store.transaction(async () => {
    // Another machine's own folder may hold some of them, and it is that machine's to delete those.
    const here = new Set((await filesIn(folder, ".backup")).map((file) => file.name));
    const written = [...(await ownBackups.get(store)), name];
    const oldest = written.filter((one) => here.has(one)).slice(0, -(await dataPolicy.get(store)).backupsKept);
    await ownBackups.set(
      store,
      written.filter((one) => !oldest.includes(one)),
    );
    await backupState.set(store, { lastAt: Date.now(), problem: null });
    return oldest;
  }, "backups");
  const abandoned = (await filesIn(folder, ".partial")).filter(
    (file) => /\.backup\.\w+\.partial$/.test(file.name) && Date.now() - file.at > DAY,
  );
  for (const one of [...surplus, ...abandoned.map((file) => file.name)]) await rm(join(folder, one), { force: true });
}

/** Newest first. One that is not `rotated` stays until a person deletes it. */
export async function listBackups(store: Store) {
  const own = await ownBackups.get(store);
  const files = await filesIn(backupFolder(store.config), ".backup");
  return files.map((file) => ({ ...file, rotated: own.includes(file.name) }));
}

/** The names of the files on this machine that hold the data as it once was. */
export async function earlierCopies(config: Config): Promise<string[]> {
  const files = [...(await filesIn(backupFolder(config), ".backup")), ...(await filesIn(config.dataDir, SET_ASIDE))];
  return files.map(({ name }) => name);
}
