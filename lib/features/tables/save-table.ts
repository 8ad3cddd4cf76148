import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { keyOf } from "#engine/flow/check-resources.ts";
import { comparable, plainKey } from "#engine/steps/keys.ts";
import { shortHash } from "#platform/base/hash.ts";
import { newId } from "#platform/base/id.ts";
import type { Shared } from "#platform/base/sharing.ts";
import { HOUR } from "#platform/base/time.ts";
import { rowFinder } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { addressesIn } from "./cells.ts";
import { tableError } from "./problems.ts";
import type { ParsedTable } from "./read-table.ts";
import { type LookupTable, lookupKeys, lookupRows, lookupTables } from "./schema.ts";

type Description = Pick<LookupTable, "name" | "addressColumn" | "options" | "source"> & Shared;

interface Replacing {
  earlier: LookupTable;
  /** Runs the switch to the new table, and may refuse it. */
  guard?(change: () => Promise<void>): Promise<void>;
}

const CELLS_AT_ONCE = 5000;

/** Clears away rows that a crash left half-written. */
export const dropRowsJob = defineJob<{ batch: string }>("drop-table-rows");

/** Stores a new table, or replaces the rows of `earlier`. Look-ups see all the old rows or all the new ones. */
export async function saveTable(store: Store, given: Description, parsed: ParsedTable, replacing?: Replacing) {
  const earlier = replacing?.earlier;
  const addressColumn = given.addressColumn === null ? null : keyOf(given.addressColumn);
  const owners = ownersOf(parsed, given);
  const key = keyOf(given.name);
  await requireFreeName(store, given.name, earlier?.id);
  const digest = createHash("sha256")
    .update(JSON.stringify([addressColumn, parsed.columns, parsed.rows]))
    .digest("base64url");
  const unchanged = digest === earlier?.digest;
  const batch = unchanged ? earlier.batch : await writeRows(store, parsed, owners);
  const now = Date.now();
  const table: LookupTable = {
    ...given,
    id: earlier?.id ?? newId(),
    key,
    mailboxIds: given.mailboxIds ?? null,
    addressColumn,
    columns: parsed.columns,
    batch,
    digest,
    rowCount: parsed.rows.length,
    unownedRows: owners?.filter((addresses) => addresses.length === 0).length ?? 0,
    updatedAt: unchanged ? earlier.updatedAt : now,
    checkedAt: now,
    problem: null,
  };
  const change = () =>
    store.transaction(async () => {
      await requireFreeName(store, given.name, table.id);
      if (!earlier) await store.db.insert(lookupTables).values(table);
      else {
        // A slow refresh must not undo what a person saved meanwhile, such as who may read the table.
        const same = and(eq(lookupTables.id, table.id), eq(lookupTables.batch, earlier.batch));
        const changes = { ...table, ...(table.mailboxIds === earlier.mailboxIds && { mailboxIds: undefined }) };
        const changed = await store.db.update(lookupTables).set(changes).where(same).returning({ id: lookupTables.id });
        if (changed.length === 0) throw tableError("table-changed");
      }
      await store.publish("progress", "tables");
    }, "tables");
  try {
    await (replacing?.guard ? replacing.guard(change) : change());
  } finally {
    // Whichever rows the table does not have now: the old ones, or the new ones if they were refused.
    for (const rows of [batch, earlier?.batch ?? batch]) await dropRows(store, rows);
  }
  return table;
}

export const tableById = rowFinder(lookupTables, "table");

/** Deletes a batch's rows, unless a table uses them. */
export async function dropRows(store: Store, batch: string): Promise<void> {
  const [user] = await store.db.select({ id: lookupTables.id }).from(lookupTables).where(eq(lookupTables.batch, batch));
  if (user) return;
  await store.db.delete(lookupRows).where(eq(lookupRows.batch, batch));
  await store.db.delete(lookupKeys).where(eq(lookupKeys.batch, batch));
}

/** What a public table's index holds for a cell: it as written and, where that differs, its plain form. */
export function indexKeys(column: string, cell: string): string[] {
  return [...new Set([comparable(cell), plainKey(cell)])].map((form) => shortHash(`${column} ${form}`));
}

async function requireFreeName(store: Store, name: string, id: string | undefined) {
  const [other] = await store.db
    .select({ id: lookupTables.id })
    .from(lookupTables)
    .where(eq(lookupTables.key, keyOf(name)));
  if (other && other.id !== id) throw tableError("table-name-taken", { table: name });
}

/** Each row's addresses; undefined for a public table. */
function ownersOf({ columns, rows }: ParsedTable, { name, addressColumn: column }: Description) {
  if (column === null) return undefined;
  const at = columns.findIndex(({ key }) => key === keyOf(column));
  if (at < 0) throw tableError("table-no-column", { table: name, column });
  const owners = rows.map((row) => addressesIn(row[at] ?? ""));
  if (owners.every((addresses) => addresses.length === 0)) throw tableError("table-no-addresses", { column });
  return owners;
}

async function writeRows(store: Store, { columns, rows }: ParsedTable, owners: string[][] | undefined) {
  const batch = newId();
  await dropRowsJob.enqueue(store, { batch }, Date.now() + HOUR);
  const size = Math.ceil(CELLS_AT_ONCE / columns.length);
  for (let start = 0; start < rows.length; start += size) {
    const part = rows.slice(start, start + size).map((row, offset) => ({
      batch,
      position: start + offset,
      cells: Object.fromEntries(columns.map(({ key }, at) => [key, row[at] ?? ""])),
    }));
    const owned = part.flatMap((row) => (owners?.[row.position] ?? [""]).map((address) => ({ ...row, address })));
    const keys = (owners ? [] : part).flatMap(({ cells, position }) =>
      Object.entries(cells).flatMap(([column, cell]) =>
        cell ? indexKeys(column, cell).map((key) => ({ batch, position, key })) : [],
      ),
    );
    await store.transaction(async () => {
      await store.insertAll(lookupRows, owned);
      await store.insertAll(lookupKeys, keys);
    });
    await setImmediate();
  }
  return batch;
}
