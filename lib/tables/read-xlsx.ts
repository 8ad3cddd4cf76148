import { isSortroomError } from "../base/errors.ts";
import { tableError } from "./problems.ts";

const MOST_UNPACKED_BYTES = 150 * 1024 * 1024;

/** The named sheet, or else the first that holds a table. */
export async function readXlsx(bytes: Uint8Array, wanted: string | undefined) {
  const all = await readSheets(bytes).catch((error) =>
    Promise.reject(isSortroomError(error) ? error : tableError("table-not-a-table")),
  );
  const sheets = all.map(({ sheet }) => sheet);
  const isTable = (rows: unknown[][]) =>
    rows.filter((row) => row.filter((cell) => cell !== null).length > 1).length > 1;
  const chosen = wanted ? all.find(({ sheet }) => sheet === wanted) : (all.find(({ data }) => isTable(data)) ?? all[0]);
  if (!chosen) throw tableError("table-no-sheet", { sheet: wanted ?? "", sheets: sheets.join(", ") });
  return { grid: chosen.data.map((row) => row.map(textOf)), sheets, sheet: chosen.sheet };
}

async function readSheets(bytes: Uint8Array) {
  const [{ unzipSync }, { default: readXlsxFile }] = await Promise.all([
    import("fflate"),
    import("read-excel-file/node"),
  ]);
  let unpacked = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > MOST_UNPACKED_BYTES) throw tableError("table-too-large", { limit: "150 MB unpacked" });
  return readXlsxFile(Buffer.from(bytes));
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) {
    const [day, time = ""] = new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().split("T");
    return time.startsWith("00:00:00") ? `${day}` : `${day} ${time.slice(0, 5)}`;
  }
  // Excel shows 15 digits, and stores 1299.9 as 1299.9000000000001.
  return String(typeof cell === "number" ? Number(cell.toPrecision(15)) : (cell ?? ""));
}
