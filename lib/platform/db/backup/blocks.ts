import { promisify } from "node:util";
import { brotliCompress, brotliDecompressSync, constants, crc32 } from "node:zlib";
import type Database from "better-sqlite3";
import { aloneInMemory, makeRoom } from "#platform/base/garbage.ts";
import { BLOCKS, listOf, type TableShape, tablesIn } from "./file.ts";

/** These are read without restoring the backup. */
const KEPT_PLAIN = ["users", "mailboxes", "erasures"];
const BLOCK_BYTES = 2 ** 20;
const WORTH_A_TURN = 4 * 2 ** 20;
const QUALITY = 4;

/** A row keeps its number, so that one that was too large for a block keeps its place among the others. */
type Numbered = [rowid: number, ...values: unknown[]];

/** With `compressed`, rows go to the table `BLOCKS`, many at a time. `written` is called after each megabyte or so. */
export async function writeRows(
  file: Database.Database,
  table: TableShape,
  rows: AsyncIterable<unknown[]>,
  { compressed, written }: { compressed: boolean; written(): Promise<void> },
): Promise<void> {
  const insert = inserter(file, table);
  const inBlocks = compressed && !KEPT_PLAIN.includes(table.name);
  let [rowid, bytes, waiting] = [0, 0, [] as Numbered[]];
  async function flush() {
    if (waiting.length > 0) {
      const block = await blockOf(waiting);
      file.prepare(`insert into ${BLOCKS} values (?, ?, ?)`).run(table.name, crc32(block), block);
    }
    [bytes, waiting] = [0, []];
    await written();
  }
  for await (const row of rows) {
    const size = row.reduce((sum: number, value) => sum + ((value as string | Buffer | null)?.length ?? 8), 0);
    // A large row is mostly attachments, which would take much memory and gain little.
    if (inBlocks && size < BLOCK_BYTES) waiting.push([++rowid, ...row]);
    else if (size < WORTH_A_TURN) insert.run(++rowid, ...row);
    else await aloneInMemory(size, () => insert.run(++rowid, ...row));
    bytes += size;
    if (bytes < BLOCK_BYTES) continue;
    await flush();
    await makeRoom(BLOCK_BYTES);
  }
  if (bytes > 0) await flush();
}

/** Makes a plain backup of a compressed one. */
export function expandBlocks(file: Database.Database): void {
  const next = file.prepare<[string], { rowid: number; block: Buffer }>(
    `select rowid, block from ${BLOCKS} where name = ? order by rowid limit 1`,
  );
  for (const table of tablesIn(file)) {
    const insert = inserter(file, table);
    for (let found = next.get(table.name); found; found = next.get(table.name)) {
      file.prepare(`delete from ${BLOCKS} where rowid = ?`).run(found.rowid);
      for (const row of rowsIn(found.block)) insert.run(row);
    }
  }
}

function inserter(file: Database.Database, table: TableShape) {
  return file.prepare(
    `insert into "${table.name}" (rowid, ${listOf(table)}) values (?, ${table.columns.map(() => "?")})`,
  );
}

/** The rows as JSON, where `[n]` stands for n bytes; then a zero, and all those bytes. */
function blockOf(rows: Numbered[]): Promise<Buffer> {
  const text = JSON.stringify(rows.map((row) => row.map((value) => (Buffer.isBuffer(value) ? [value.length] : value))));
  // The same line breaks as in the sources, which JSON cannot hold bare.
  const head = Buffer.from(`${text.replaceAll("\\\\n", "\r\n")}\0`);
  return promisify(brotliCompress)(Buffer.concat([head, ...rows.flat().filter((value) => Buffer.isBuffer(value))]), {
    params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY },
  });
}

function rowsIn(block: Buffer): unknown[][] {
  const plain = brotliDecompressSync(block);
  let at = plain.indexOf(0) + 1;
  const rows: unknown[][] = JSON.parse(plain.toString("utf8", 0, at - 1).replaceAll("\r\n", "\\\\n"));
  const take = (length: number) => {
    at += length;
    return plain.subarray(at - length, at);
  };
  return rows.map((row) => row.map((value) => (Array.isArray(value) ? take(value[0]) : value)));
}
