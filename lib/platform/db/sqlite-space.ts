import { statfsSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "better-sqlite3";
import { log } from "#platform/base/log.ts";
import type { Driver, Space } from "./driver.ts";

const MB = 2 ** 20;
/** Neither a backup nor a rewrite may fill the disk that the live database is on. */
export const ROOM_TO_LEAVE = 100 * MB;
/** New mail soon takes this much again. */
const KEPT_FREE = MB / 4;
/** Each step passes through the write-ahead log, so this is also about all the room that giving back needs. */
const BYTES_AT_ONCE = MB;
const INCREMENTAL = 2;
const NOT_YET = "the database cannot give disk space back yet; the next start will try again";

/** Call it before anything is written: only a new file can be made able to shrink without being rewritten. */
export function makeShrinkable(writer: Database.Database): void {
  if (writer.pragma("page_count", { simple: true }) === 0) writer.pragma(`auto_vacuum = ${INCREMENTAL}`);
  writer.pragma(`journal_size_limit = ${16 * MB}`);
}

export function spaceOf(writer: Database.Database, transact: Driver["transact"], idle: () => Promise<void>): Space {
  const read = (name: string) => Number(writer.pragma(name, { simple: true }));
  const bytesIn = (pages: string) => read(pages) * read("page_size");
  const canShrink = () => read("auto_vacuum") === INCREMENTAL;

  /** The file is cut only here. It is false while a reader, such as a backup, still needs the file as it was. */
  async function emptyLog(): Promise<boolean> {
    while (writer.inTransaction) await idle();
    const [state] = writer.pragma("wal_checkpoint(passive)") as { busy: number; log: number; checkpointed: number }[];
    return state?.busy === 0 && state.log === state.checkpointed;
  }

  /** One transaction, so a crash or a full disk leaves the file as it was. */
  function rewrite() {
    const folder = dirname(writer.name);
    writer.pragma("wal_checkpoint(truncate)");
    // A scratch copy, and the same again in the log.
    const needed = 2 * (bytesIn("page_count") - bytesIn("freelist_count")) + ROOM_TO_LEAVE;
    const { bavail, bsize } = statfsSync(folder);
    if (bavail * bsize < needed) return log.warn({ freeMegabytesNeeded: Math.ceil(needed / MB) }, NOT_YET);
    log.info("rewriting the database, once, so that it can give disk space back");
    // The copy holds all mail, so it belongs neither in memory nor in the system's folder.
    writer.exec(`pragma temp_store = file; pragma temp_store_directory = '${folder.replaceAll("'", "''")}'`);
    try {
      writer.exec(`pragma auto_vacuum = ${INCREMENTAL}; vacuum`);
    } finally {
      writer.exec("pragma temp_store_directory = ''; pragma temp_store = memory; pragma wal_checkpoint(truncate)");
    }
  }

  return {
    async prepare() {
      await idle();
      try {
        if (!canShrink()) rewrite();
      } catch (error) {
        log.warn({ error }, NOT_YET);
      }
    },
    async giveBack(patience) {
      const deadline = performance.now() + patience;
      while (canShrink() && bytesIn("freelist_count") > KEPT_FREE) {
        if (!(await emptyLog())) return;
        await transact(async () => writer.pragma(`incremental_vacuum(${BYTES_AT_ONCE / read("page_size")})`));
        if (!(await emptyLog()) || performance.now() > deadline) return;
      }
    },
  };
}
