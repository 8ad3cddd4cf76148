import { keyOf } from "#engine/flow/check-resources.ts";
import { parseDate } from "#engine/steps/dates.ts";
import { addressesIn } from "./cells.ts";
import { tableError } from "./problems.ts";
import { readCsv } from "./read-csv.ts";
import type { ReadOptions } from "./schema.ts";

export const MAX_TABLE_BYTES = 20 * 1024 * 1024;
const MOST_ROWS = 200_000;
const MOST_COLUMNS = 200;
const MOST_CELLS = 3_000_000;

export interface ParsedTable {
  columns: { key: string; title: string }[];
  /** Cells stay text, as they were typed or as Excel shows them. */
  rows: string[][];
  headerRow: number;
  /** A workbook's sheets, and the one that was read. */
  sheets: string[];
  sheet?: string;
}

/** Reads CSV or xlsx as people save it: any usual separator, titles above the header, empty rows and columns. */
export async function readTable(bytes: Uint8Array, options: ReadOptions = {}): Promise<ParsedTable> {
  if (bytes.length > MAX_TABLE_BYTES) throw tableError("table-too-large", { limit: "20 MB" });
  const signature = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (signature === "d0cf11e0" || signature === "25504446") throw tableError("table-not-a-table");
  const { grid, ...workbook } =
    signature === "504b0304"
      ? await (await import("./read-xlsx.ts")).readXlsx(bytes, options.sheet)
      : { grid: await readCsv(bytes, options.encoding, MOST_ROWS * 3), sheets: [] };
  return {
    ...tableFrom(
      grid.map((row) => row.map(tidy)),
      options.headerRow,
    ),
    ...workbook,
  };
}

function tableFrom(grid: string[][], headerRow = findHeader(grid)) {
  const header = grid[headerRow - 1] ?? [];
  if (header.length > MOST_COLUMNS * 10) throw tableError("table-too-large", { limit: `${MOST_COLUMNS} columns` });
  const named = header.findLastIndex(Boolean) + 1;
  const rows: string[][] = [];
  for (const [index, row] of grid.entries()) {
    const cells = row.findLastIndex(Boolean) + 1;
    const repeatsHeader = cells === named && row.every((cell, at) => cell === (header[at] ?? ""));
    if (index < headerRow || cells === 0 || repeatsHeader) continue;
    // An unquoted separator has shifted the cells, and would put a wrong value in a reply.
    if (cells > header.length)
      throw tableError("table-row-too-wide", { row: index + 1, cells, columns: header.length });
    rows.push(row);
  }
  if (rows.length === 0) throw tableError("table-empty");
  const used = [...header.keys()].filter((at) => header[at] || rows.some((row) => row[at]));
  if (used.length > MOST_COLUMNS) throw tableError("table-too-large", { limit: `${MOST_COLUMNS} columns` });
  if (rows.length > MOST_ROWS || rows.length * used.length > MOST_CELLS)
    throw tableError("table-too-large", { limit: "200,000 rows or 3 million cells" });
  const columns = columnsFor(used.map((at) => header[at] ?? ""));
  return { columns, rows: rows.map((row) => used.map((at) => row[at] ?? "")), headerRow };
}

/** The first row that spans most of the table. A title above it is narrower, or holds a date. */
function findHeader(grid: string[][]): number {
  const filled = grid.slice(0, 100).map((row) => row.filter(Boolean));
  const widest = Math.max(0, ...filled.map((cells) => cells.length));
  if (widest === 0) throw tableError("table-empty");
  const holdsData = (cell: string) =>
    addressesIn(cell).length > 0 || parseDate(cell) !== undefined || cell.endsWith(":");
  for (const [index, cells] of filled.entries()) {
    if (cells.length <= widest / 2) continue;
    if (!cells.some(holdsData) || (cells.length === widest && !cells.some((cell) => /\d|@/.test(cell))))
      return index + 1;
    if (cells.length === widest) break;
  }
  throw tableError("table-no-header");
}

function columnsFor(titles: string[]): ParsedTable["columns"] {
  const taken = new Set<string>();
  return titles.map((title, at) => {
    const plain = keyOf(title) || `column_${at + 1}`;
    let key = plain;
    for (let copy = 2; taken.has(key); copy++) key = `${plain}_${copy}`;
    taken.add(key);
    return { key, title: title.replace(/\s+/g, " ") || key };
  });
}

/** An export's or a spreadsheet's way of saying "no value", and a long number whose digits Excel has thrown away. */
const NO_VALUE =
  /^(?:#[\p{Lu}\d_/]{3,20}[!?]|#N\/A|#NENÍ_K_DISPOZICI|#{3,}|NULL|NaN|[Nn]\/[Aa]|\d(?:[.,]\d+)?E\+[1-9]\d)$/u;

function tidy(cell: string): string {
  const text = cell
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .trim()
    // Shops export ="00123" so that Excel keeps the zeros.
    .replace(/^="(.*)"$/, "$1")
    .normalize();
  return NO_VALUE.test(text) ? "" : text;
}
