import { extname } from "node:path";
import pLimit from "p-limit";
import Tinypool from "tinypool";
import { SortroomError } from "#platform/base/errors.ts";
import readFile, { type Outcome, type PackedTable, type previewOf, type Task } from "./pack-table.ts";
import type { ReadOptions } from "./schema.ts";

/** Less than this is read sooner than a thread starts. */
const WORTH_A_THREAD = 32 * 1024;

/** A large table takes hundreds of megabytes to read, so they take turns, and each thread ends with its file. */
const inTurn = pLimit(1);

export function readToStore(bytes: Uint8Array, options: ReadOptions, addressColumn: string | null) {
  return read<PackedTable>({ bytes, options, packFor: { addressColumn } });
}

export function readToPreview(bytes: Uint8Array, options: ReadOptions) {
  return read<ReturnType<typeof previewOf>>({ bytes, options });
}

async function read<Table>(task: Task): Promise<Table> {
  const outcome = await (task.bytes.length < WORTH_A_THREAD ? readFile(task) : inTurn(inThread, task));
  if ("problem" in outcome) throw new SortroomError(outcome.kind, outcome.problem);
  return outcome.table as Table;
}

function inThread(task: Task): Promise<Outcome> {
  // The task is beside this file both in lib/ and in the bundle.
  const filename = new URL(`./pack-table${extname(import.meta.url)}`, import.meta.url).href;
  const thread = new Tinypool({ filename, minThreads: 1, maxThreads: 1 });
  return thread.run(task).finally(() => thread.destroy());
}
