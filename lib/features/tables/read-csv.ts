import { decodeText } from "#platform/base/decode.ts";
import { tableError } from "./problems.ts";

/** The comma comes last, because it loses a tie: it is also found inside Czech numbers. */
const SEPARATORS = ["\t", ";", "|", ","];

export async function readCsv(bytes: Uint8Array, encoding: string | undefined, mostLines: number): Promise<string[][]> {
  const { default: Papa } = await import("papaparse");
  const whole = decode(bytes, encoding).replace(/\r\n?/g, "\n");
  if (/^\s*(?:<[!?a-z]|[[{]\s*["{])/i.test(whole.slice(0, 1000))) throw tableError("table-not-a-table");
  const declared = /^"?sep=(.)"?\n/i.exec(whole);
  const text = declared ? whole.slice(declared[0].length - 1) : whole;
  const parse = (delimiter: string, preview: number) =>
    Papa.parse<string[]>(text, { delimiter, newline: "\n", preview });

  // Papa's own guess is misled by title rows and decimal commas.
  const scores = SEPARATORS.map((separator) => evenness(parse(separator, 100).data));
  const { data, errors, meta } = parse(
    declared?.[1] ?? SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ",",
    mostLines,
  );
  if (meta.truncated) throw tableError("table-too-large", { limit: "200,000 rows or 3 million cells" });
  if (errors[0]) throw tableError("table-quotes", { row: (errors[0].row ?? 0) + 1 });
  return data;
}

export function decode(bytes: Uint8Array, encoding: string | undefined): string {
  const text = decodeText(bytes, encoding);
  if (text === undefined) throw tableError("table-encoding", { encoding: encoding ?? "utf-8" });
  return text;
}

/** How many rows share one width of two cells or more. The width itself only breaks ties. */
function evenness(rows: string[][]): number {
  const byWidth = Map.groupBy(rows, (row) => row.length);
  return Math.max(0, ...[...byWidth].map(([width, group]) => (width > 1 ? group.length + 1 - 1 / width : 0)));
}
