import { makeRoom } from "#platform/base/garbage.ts";
import { dialect } from "./dialect.ts";
import { withBytesApart } from "./large-values.ts";
import { packedIn, unpackedRow, unpackMail } from "./packing.ts";
import { columnsOf, shapes } from "./shapes.ts";
import type { Store } from "./store.ts";

/** A row of whichever table, by column name, as the database holds it, but unpacked. */
export type Row = Record<string, unknown>;

const postgres = dialect === "postgres";
const AMONG = postgres
  ? "= any(array(select json_array_elements_text($1::json)))"
  : "in (select value from json_each(?))";
const VALUES_AT_ONCE = 1000;
const BYTES_AT_ONCE = 2 ** 20;

export function selectAmong(
  store: Store,
  table: string,
  column: string,
  values: string[],
  names?: string[],
): Promise<Row[]> {
  return select(store, table, `"${column}" ${AMONG}`, [JSON.stringify(values)], names);
}

/** Those rows, and all that would be deleted with them. */
export async function selectWithOwned(store: Store, table: string, column: string, values: string[]) {
  const rows = values.length > 0 ? await selectAmong(store, table, column, values) : [];
  const ids = rows.map(({ id }) => String(id));
  const found = rows.map((row) => ({ table, row }));
  for (const { name, columns } of shapes())
    for (const key of columns.filter(({ owner }) => owner === table))
      found.push(...(await selectWithOwned(store, name, key.name, ids)));
  return found;
}

/** Like `selectAmong`, for any number of rows of any size. */
export async function* rowsAmong(store: Store, table: string, column: string, values: string[]): AsyncGenerator<Row> {
  const large = searchedIn(table).map(({ name }) => `coalesce(octet_length("${name}"), 0)`);
  if (keysOf(table).join() !== "id") return yield* await selectAmong(store, table, column, values);
  const sizes = await store.driver.execute(
    `select id, ${large.join(" + ")} from "${table}" where "${column}" ${AMONG}`,
    [JSON.stringify(values)],
  );
  let total = 0;
  const parts = Map.groupBy(sizes, ([, size]) => {
    total += Number(size);
    return Math.floor(total / BYTES_AT_ONCE);
  });
  const names = columnsOf(table).map(({ name }) => name);
  const { list, complete } = withBytesApart(store.driver.execute, table, names);
  for (const part of parts.values()) {
    if (total > BYTES_AT_ONCE) await makeRoom(BYTES_AT_ONCE);
    const ids = JSON.stringify(part.map(([id]) => id));
    for (const selected of await store.driver.execute(`select ${list} from "${table}" where id ${AMONG}`, [ids]))
      yield rowOf(table, names, await complete(selected));
  }
}

/**
 * At least the rows in which a text or bytes hold one of these lower-case texts, in any letter case. With `within` it
 * searches only the rows that have one of those values in that column.
 */
export async function* rowsHolding(
  store: Store,
  table: string,
  texts: string[],
  within?: { column: string; values: string[] },
): AsyncGenerator<Row> {
  const searched = searchedIn(table);
  if (searched.length === 0) return;
  // Neither database can be relied on to match accented letters in another case.
  const patterns = texts.map((text) => `%${text.replace(/[^ -~]/gu, "%")}%`);
  const holding = searched.flatMap(({ name, type }) =>
    patterns.map((_, at) =>
      postgres
        ? `${type === "blob" ? `encode("${name}", 'escape')` : `"${name}"`} ilike $${at + (within ? 2 : 1)}`
        : `cast("${name}" as text) like ?`,
    ),
  );
  const condition = `${within ? `"${within.column}" ${AMONG} and ` : ""}(${[packedIn(table), ...holding].join(" or ")})`;
  const values = postgres ? patterns : searched.flatMap(() => patterns);
  for (let at = 0; at < (within?.values.length ?? 1); at += VALUES_AT_ONCE) {
    const some = within ? [JSON.stringify(within.values.slice(at, at + VALUES_AT_ONCE))] : [];
    // One at a time, because a row can hold a 50 MB mail.
    for (const key of await select(store, table, condition, [...some, ...values], keysOf(table)))
      yield* await select(store, table, ...having(table, key));
  }
}

function searchedIn(table: string) {
  return columnsOf(table).filter(({ type }) => type === "text" || type === "blob");
}

export async function deleteRow(store: Store, table: string, row: Row): Promise<void> {
  const [same, values] = having(table, row);
  await store.driver.execute(`delete from "${table}" where ${same}`, values);
}

export async function updateRow(store: Store, table: string, row: Row, changes: Row): Promise<void> {
  if (table === "messages") await unpackMail(store, String(row.id));
  const names = Object.keys(changes);
  const [same, values] = having(table, row, names.length);
  await store.driver.execute(
    `update "${table}" set ${names.map((name, at) => `"${name}" = ${parameter(at)}`)} where ${same}`,
    [...Object.values(changes), ...values],
  );
}

export function keysOf(table: string): string[] {
  return columnsOf(table).flatMap(({ name, key }) => (key ? name : []));
}

/** A stored value as the program sees it: JSON is parsed. */
export function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" && /^[[{"]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function having(table: string, row: Row, first = 0): [condition: string, values: unknown[]] {
  const keys = keysOf(table);
  return [keys.map((name, at) => `"${name}" = ${parameter(first + at)}`).join(" and "), keys.map((name) => row[name])];
}

async function select(
  { driver }: Store,
  table: string,
  condition: string,
  values: unknown[],
  names = columnsOf(table).map(({ name }) => name),
): Promise<Row[]> {
  const rows = await driver.execute(
    `select ${names.map((name) => `"${name}"`)} from "${table}" where ${condition}`,
    values,
  );
  return rows.map((values) => rowOf(table, names, values));
}

function rowOf(table: string, names: string[], values: unknown[]): Row {
  return unpackedRow(table, Object.fromEntries(names.map((name, at) => [name, values[at]])));
}

function parameter(position: number): string {
  return postgres ? `$${position + 1}` : "?";
}
