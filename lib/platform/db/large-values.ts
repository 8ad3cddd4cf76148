import { sql } from "drizzle-orm";
import { makeRoom } from "#platform/base/garbage.ts";
import { dialect } from "./dialect.ts";
import { columnsOf } from "./shapes.ts";

type Execute = (text: string, values: unknown[]) => Promise<unknown[][]> | unknown[][];

const postgres = dialect === "postgres";
/** Bytes up to this size come with their row. */
const WITH_THEIR_ROW = 256 * 1024;
/** PostgreSQL sends bytes as hexadecimal text, and its driver holds that three times over. */
const SLICE = postgres ? 2 * 2 ** 20 : Number.POSITIVE_INFINITY;

/** For rows that may hold a 50 MB mail: select `list`, which leaves large bytes out, and `complete` one row at a time. */
export function withBytesApart(execute: Execute, table: string, names: string[]) {
  const isBytes = (name: string) => columnsOf(table).some((column) => column.name === name && column.type === "blob");
  const apart = names.includes("id") ? names.filter(isBytes) : [];
  const small = (name: string) => `case when octet_length("${name}") <= ${WITH_THEIR_ROW} then "${name}" end`;
  return {
    list: [
      ...names.map((name) => (apart.includes(name) ? small(name) : `"${name}"`)),
      ...apart.map((name) => `octet_length("${name}")`),
    ].join(),
    async complete(selected: unknown[]): Promise<unknown[]> {
      const row = selected.slice(0, names.length);
      for (const [at, name] of apart.entries()) {
        const size = Number(selected[names.length + at]);
        if (size <= WITH_THEIR_ROW) continue;
        await makeRoom(2 * size);
        row[names.indexOf(name)] = await readBytes(execute, table, name, row[names.indexOf("id")], size);
      }
      return row;
    },
  };
}

/** One value of a known size. Null if its row has gone, or has changed meanwhile. */
export async function readBytes(execute: Execute, table: string, column: string, id: unknown, size: number) {
  async function select(value: string) {
    const same = `id = ${postgres ? "$1" : "?"} and octet_length("${column}") = ${size}`;
    const [[bytes] = []] = await execute(`select ${value} from "${table}" where ${same}`, [id]);
    return Buffer.isBuffer(bytes) ? bytes : null;
  }
  if (size <= SLICE) return select(`"${column}"`);
  const whole = Buffer.alloc(size);
  for (let at = 0; at < size; at += SLICE) {
    const slice = await select(`substring("${column}" from ${at + 1} for ${SLICE})`);
    if (!slice) return null;
    slice.copy(whole, at);
    await makeRoom(SLICE);
  }
  return whole;
}

/**
 * For PostgreSQL, whose driver copies a parameter three times. Sends the rows' large bytes ahead in slices, and gives
 * `insert` rows that refer to them. Call it in a transaction.
 */
export async function withBytesAhead<Row extends object>(
  execute: Execute,
  rows: Row[],
  insert: (rows: Row[]) => PromiseLike<unknown>,
) {
  const objects: unknown[] = [];
  const lighter = [...rows];
  for (const [position, row] of rows.entries())
    for (const name in row) {
      const bytes = row[name];
      if (!Buffer.isBuffer(bytes) || bytes.length <= 2 * SLICE) continue;
      const [[object] = []] = await execute("select lo_create(0)", []);
      objects.push(object);
      for (let at = 0; at < bytes.length; at += SLICE) {
        await execute("select lo_put($1, $2, $3)", [object, at, bytes.subarray(at, at + SLICE)]);
        await makeRoom(SLICE);
      }
      lighter[position] = { ...row, ...lighter[position], [name]: sql`lo_get(${object})` };
    }
  await insert(lighter);
  for (const object of objects) await execute("select lo_unlink($1)", [object]);
}
