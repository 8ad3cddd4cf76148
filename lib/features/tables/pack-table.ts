import { createHash } from "node:crypto";
import { keyOf } from "#engine/flow/check-resources.ts";
import { isSortroomError, type SortroomError } from "#platform/base/errors.ts";
import { chunksOf } from "#platform/base/lists.ts";
import { clip } from "#platform/base/text.ts";
import { addressesIn, indexKeys } from "./cells.ts";
import { type ParsedTable, readTable } from "./read-table.ts";
import type { ReadOptions } from "./schema.ts";

const CELLS_AT_ONCE = 2000;
const SAMPLE_ROWS = 8;

/** A table that is ready to store. All that needs every row at once has been worked out. */
export interface PackedTable {
  columns: ParsedTable["columns"];
  rowCount: number;
  /** Those that name no address in the address column, if there is one. */
  unownedRows: number;
  digest: string;
  /** As JSON, as much in a part as is stored in one step. A thread hands texts over far sooner than cells. */
  rowParts: string[];
  keyParts: string[];
}

export type KeyEntry = [key: string, position: number];

export function packTable({ columns, rows }: ParsedTable, addressColumn: string | null): PackedTable {
  const owner = addressColumn === null ? null : keyOf(addressColumn);
  const at = columns.findIndex(({ key }) => key === owner);
  return {
    columns,
    rowCount: rows.length,
    unownedRows: owner === null ? 0 : rows.filter((row) => addressesIn(row[at] ?? "").length === 0).length,
    digest: createHash("sha256")
      .update(JSON.stringify([owner, columns, rows]))
      .digest("base64url"),
    rowParts: inParts(rows, Math.ceil(CELLS_AT_ONCE / columns.length)),
    keyParts: inParts(owner === null ? keysOf({ columns, rows }) : [], CELLS_AT_ONCE),
  };
}

/** In the index's order, so that a step writes a few of its pages, and not one for each key. */
function keysOf({ columns, rows }: Pick<ParsedTable, "columns" | "rows">): KeyEntry[] {
  const entries: KeyEntry[] = [];
  for (const [position, row] of rows.entries())
    for (const [at, column] of columns.entries())
      for (const key of row[at] ? indexKeys(column.key, row[at]) : []) entries.push([key, position]);
  return entries.sort((one, other) => (one[0] === other[0] ? 0 : one[0] < other[0] ? -1 : 1));
}

function inParts(items: unknown[], size: number): string[] {
  return chunksOf(items, size).map((part) => JSON.stringify(part));
}

export function previewOf({ rows, ...table }: ParsedTable, { encoding }: ReadOptions) {
  const sample = rows.slice(0, 200);
  const addressColumns = table.columns
    .filter((_, at) => sample.some((row) => addressesIn(row[at] ?? "").length > 0))
    .map(({ key }) => key);
  // Rows with accents come too, since only they show whether the encoding is right.
  const accented = encoding && rows.slice(SAMPLE_ROWS).find((row) => /\P{ASCII}/u.test(row.join("")));
  const shownRows = [...rows.slice(0, SAMPLE_ROWS), ...(accented ? [accented] : [])];
  const clipped = shownRows.map((row) => row.map((cell) => clip(cell, 200)));
  return { ...table, rows: clipped, rowCount: rows.length, addressColumns };
}

export interface Task {
  bytes: Uint8Array;
  options: ReadOptions;
  /** Without it, the file is only previewed. */
  packFor?: { addressColumn: string | null };
}

export type Outcome = { table: unknown } | Pick<SortroomError, "kind" | "problem">;

/** The table thread's task. An error would lose its problem between threads, so that is returned. */
export default async function readFile({ bytes, options, packFor }: Task): Promise<Outcome> {
  try {
    const parsed = await readTable(bytes, options);
    return { table: packFor ? packTable(parsed, packFor.addressColumn) : previewOf(parsed, options) };
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { kind: error.kind, problem: error.problem };
  }
}
