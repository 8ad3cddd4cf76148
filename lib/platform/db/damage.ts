import { existsSync, renameSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import Tinypool from "tinypool";
import type { Config } from "#platform/base/config.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { fileStamp } from "./backup/folder.ts";
import { DATABASE_FILE, dialect } from "./dialect.ts";
import { DAMAGED, FOREIGN, LOST } from "./failures.ts";
import inspectFile, { type FileState } from "./inspect-file.ts";
import type { Store } from "./store.ts";

/** How the name of a database that a restore has replaced ends. */
export const SET_ASIDE = "-damaged.db";
/** Less than this is read sooner than a thread starts. */
const WORTH_A_THREAD = 16 * 2 ** 20;
const PROBLEMS = { sound: null, empty: LOST, foreign: FOREIGN, damaged: DAMAGED };

/** Reads the whole file, and has the health check and the pages show what it finds. PostgreSQL looks after its own. */
export async function findDamage(store: Store): Promise<Problem | null> {
  if (dialect === "postgres") return null;
  const before = store.condition.problem();
  const found = PROBLEMS[await inspectWhole(join(store.config.dataDir, DATABASE_FILE))];
  store.condition.checked(found);
  if (found !== before) await store.publish("settings", "database");
  return found;
}

export async function requireUndamaged(store: Store): Promise<void> {
  const damage = await findDamage(store);
  if (damage) throw new SortroomError("unavailable", damage);
}

/** Refuses a file that is damaged or another program's, before opening it for writing would change it. */
export function isEmptyFile(path: string): boolean {
  const state = inspectFile({ path });
  if (state === "damaged" || state === "foreign") throw new SortroomError("unavailable", PROBLEMS[state]);
  return state === "empty";
}

/** Makes way for a restore. A file that cannot be used may still hold mail, so it is renamed. Returns its new path. */
export async function setAsideIfUnusable({ dataDir }: Config): Promise<string | undefined> {
  const path = join(dataDir, DATABASE_FILE);
  if (dialect === "postgres") return undefined;
  const state = await inspectWhole(path);
  if (state === "sound" || (state === "empty" && sizeOf(`${path}-wal`) === 0)) return undefined;
  const aside = join(dataDir, `sortroom-${fileStamp()}${SET_ASIDE}`);
  for (const end of ["", "-wal", "-shm"]) if (existsSync(path + end)) renameSync(path + end, aside + end);
  return aside;
}

async function inspectWhole(path: string): Promise<FileState> {
  if (sizeOf(path) < WORTH_A_THREAD) return inspectFile({ path, whole: true });
  // The task is beside this file both in lib/ and in the bundle.
  const filename = new URL(`./inspect-file${extname(import.meta.url)}`, import.meta.url).href;
  const thread = new Tinypool({ filename, minThreads: 1, maxThreads: 1 });
  return thread.run({ path, whole: true }).finally(() => thread.destroy());
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
