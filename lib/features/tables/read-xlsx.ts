import { isSortroomError } from "#platform/base/errors.ts";
import { tableError } from "./problems.ts";
import { cellReader } from "./xlsx-cells.ts";
import { readWorkbook, visit, type Workbook } from "./xlsx-parts.ts";

/** Gaps count too, so that one far-off cell or a vast merge cannot use up the memory. */
const MOST_PLACES = 12_000_000;

/** The named sheet, or else the first that is not hidden and holds a table. */
export async function readXlsx(file: Uint8Array, wanted: string | undefined) {
  try {
    const workbook = await readWorkbook(file);
    const sheets = workbook.sheets.map(({ name }) => name);
    let first: { grid: string[][]; sheets: string[]; sheet: string } | undefined;
    for (const { name, path } of workbook.sheets.filter(({ name, hidden }) => (wanted ? name === wanted : !hidden))) {
      const read = { grid: await readSheet(file, path, workbook), sheets, sheet: name };
      if (read.grid.filter((row) => row.filter(Boolean).length > 1).length > 1) return read;
      first ??= read;
    }
    if (!first) throw tableError("table-no-sheet", { sheet: wanted ?? "", sheets: sheets.join(", ") });
    return first;
  } catch (error) {
    throw isSortroomError(error) ? error : tableError("table-not-a-table");
  }
}

async function readSheet(file: Uint8Array, path: string, workbook: Workbook): Promise<string[][]> {
  const shown = cellReader(workbook);
  const grid: string[][] = [];
  let [row, column, type, style, places] = [-1, -1, "n", 0, 0];
  function take(count: number) {
    places += Math.max(0, count);
    if (places > MOST_PLACES) throw tableError("table-too-large", { limit: "200,000 rows or 3 million cells" });
  }
  function put(at: number, across: number, text: string) {
    take(at + 1 - grid.length);
    while (grid.length <= at) grid.push([]);
    const cells = grid[at] ?? [];
    take(across + 1 - cells.length);
    while (cells.length < across) cells.push("");
    cells[across] = text;
  }
  /** Downwards only: spread across, a title would pass for the header. Empty rows stay empty. */
  function merge(range: string) {
    const [from = "", to = from] = range.split(":");
    const [top, left, bottom] = [rowOf(from), columnOf(from), Math.min(rowOf(to), grid.length - 1)];
    take(bottom - top);
    for (let at = top + 1; at <= bottom; at++) if (grid[at]?.length) put(at, left, grid[top]?.[left] ?? "");
  }
  await visit(file, path, {
    open(name, { r, t = "n", s = "0", ref = "" }) {
      if (name === "c") [column, type, style] = [r ? columnOf(r) : column + 1, t, Number(s)];
      else if (name === "row") [row, column] = [r ? rowOf(r) : row + 1, -1];
      else if (name === "mergeCell") merge(ref);
    },
    close(name, stored) {
      const text = name === "c" && shown(stored, type, style);
      if (text) put(row, column, text);
    },
  });
  return grid;
}

/** Both count from 0, in a name such as "AB12". */
const rowOf = (place: string) => Number(place.replace(/\D/g, "")) - 1;

function columnOf(place: string): number {
  let column = 0;
  for (let at = 0; place.charCodeAt(at) >= 65; at++) column = column * 26 + place.charCodeAt(at) - 64;
  return column - 1;
}
