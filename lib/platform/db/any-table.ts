import { setImmediate as letPagesRead } from "node:timers/promises";
import { dialect } from "./dialect.ts";
import { columnsOf, shapes } from "./shapes.ts";
import type { Store } from "./store.ts";

/** A row of whichever table, by column name, as the database holds it. */
export type Row = Record<string, unknown>;

const postgres = dialect === "postgres";
const AMONG = postgres
  ? "= any(array(select json_array_elements_text($1::json)))"
  : "in (select value from json_each(?))";
/** SQLite searches on the main thread, so it goes through a table in stretches. */
const ROWS_AT_ONCE = 1000;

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

/** At least the rows in which a text or bytes hold one of these lower-case texts, in any letter case. */
export async function* rowsHolding(store: Store, table: string, texts: string[]): AsyncGenerator<Row> {
  const searched = columnsOf(table).filter(({ type }) => type === "text" || type === "blob");
  if (searched.length === 0) return;
  // Neither database can be relied on to match accented letters in another case.
  const patterns = texts.map((text) => `%${text.replace(/[^ -~]/gu, "%")}%`);
  const holding = searched
    .flatMap(({ name, type }) =>
      patterns.map((_, at) =>
        postgres
          ? `${type === "blob" ? `encode("${name}", 'escape')` : `"${name}"`} ilike $${at + 1}`
          : `cast("${name}" as text) like ?`,
      ),
    )
    .join(" or ");
  const keys = keysOf(table);
  const values = postgres ? patterns : searched.flatMap(() => patterns);
  for await (const stretch of stretchesOf(store, table)) {
    const found = await select(store, table, `${stretch} and (${holding})`, values, keys);
    // One at a time, because a row can hold a 50 MB mail.
    for (const key of found) yield* await select(store, table, ...having(table, key));
  }
}

async function* stretchesOf({ driver }: Store, table: string): AsyncGenerator<string> {
  if (postgres) return yield "true";
  for (let after = 0; ; await letPagesRead()) {
    const [[last] = []] = await driver.execute(
      `select max(rowid) from (select rowid from "${table}" where rowid > ? order by rowid limit ${ROWS_AT_ONCE})`,
      [after],
    );
    if (typeof last !== "number") return;
    yield `rowid > ${after} and rowid <= ${last}`;
    after = last;
  }
}

export async function deleteRow(store: Store, table: string, row: Row): Promise<void> {
  const [same, values] = having(table, row);
  await store.driver.execute(`delete from "${table}" where ${same}`, values);
}

export async function updateRow(store: Store, table: string, row: Row, changes: Row): Promise<void> {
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
  return rows.map((row) => Object.fromEntries(names.map((name, position) => [name, row[position]])));
}

function parameter(position: number): string {
  return postgres ? `$${position + 1}` : "?";
}
