import { and, eq } from "drizzle-orm";
import { keyOf } from "#engine/flow/check-resources.ts";
import { newId } from "#platform/base/id.ts";
import type { Shared } from "#platform/base/sharing.ts";
import { HOUR } from "#platform/base/time.ts";
import { deleteInSteps } from "#platform/db/delete-in-steps.ts";
import { rowFinder } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { addressesIn } from "./cells.ts";
import type { KeyEntry, PackedTable } from "./pack-table.ts";
import { tableError } from "./problems.ts";
import { type LookupTable, lookupKeys, lookupRows, lookupTables } from "./schema.ts";

type Description = Pick<LookupTable, "name" | "addressColumn" | "options" | "source"> & Shared;

interface Replacing {
  earlier: LookupTable;
  /** Runs the switch to the new table, and may refuse it. */
  guard?(change: () => Promise<void>): Promise<void>;
}

/** Clears away rows that a crash left half-written or half-deleted. */
export const dropRowsJob = defineJob<{ batch: string }>("drop-table-rows");

/** Stores a new table, or replaces the rows of `earlier`. Look-ups see all the old rows or all the new ones. */
export async function saveTable(store: Store, given: Description, packed: PackedTable, replacing?: Replacing) {
  const earlier = replacing?.earlier;
  const addressColumn = given.addressColumn === null ? null : keyOf(given.addressColumn);
  requireOwners(packed, given);
  const key = keyOf(given.name);
  await requireFreeName(store, given.name, earlier?.id);
  const { columns, digest, rowCount, unownedRows } = packed;
  const unchanged = digest === earlier?.digest;
  const batch = unchanged ? earlier.batch : await writeRows(store, packed, addressColumn);
  const now = Date.now();
  const table: LookupTable = {
    ...given,
    id: earlier?.id ?? newId(),
    key,
    mailboxIds: given.mailboxIds ?? null,
    addressColumn,
    columns,
    batch,
    digest,
    rowCount,
    unownedRows,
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
        if (!unchanged) await dropRowsLater(store, earlier.batch);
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
  for (const rows of [lookupRows, lookupKeys]) await deleteInSteps(store, rows, eq(rows.batch, batch));
}

/** In case this process does not live to do it. */
export function dropRowsLater(store: Store, batch: string): Promise<void> {
  return dropRowsJob.enqueue(store, { batch }, Date.now() + HOUR);
}

async function requireFreeName(store: Store, name: string, id: string | undefined) {
  const [other] = await store.db
    .select({ id: lookupTables.id })
    .from(lookupTables)
    .where(eq(lookupTables.key, keyOf(name)));
  if (other && other.id !== id) throw tableError("table-name-taken", { table: name });
}

function requireOwners({ columns, rowCount, unownedRows }: PackedTable, { name, addressColumn: column }: Description) {
  if (column === null) return;
  if (!columns.some(({ key }) => key === keyOf(column))) throw tableError("table-no-column", { table: name, column });
  if (unownedRows === rowCount) throw tableError("table-no-addresses", { column });
}

async function writeRows(store: Store, { columns, rowParts, keyParts }: PackedTable, addressColumn: string | null) {
  const batch = newId();
  await dropRowsLater(store, batch);
  let written = 0;
  for (const part of rowParts) {
    const rows = (JSON.parse(part) as string[][]).map((row) => ({
      batch,
      position: written++,
      cells: Object.fromEntries(columns.map(({ key }, at) => [key, row[at] ?? ""])),
    }));
    const owned = rows.flatMap((row) =>
      (addressColumn === null ? [""] : addressesIn(row.cells[addressColumn] ?? "")).map((address) => ({
        ...row,
        address,
      })),
    );
    await store.insertAll(lookupRows, owned);
  }
  for (const part of keyParts) {
    const keys = (JSON.parse(part) as KeyEntry[]).map(([key, position]) => ({ batch, key, position }));
    await store.insertAll(lookupKeys, keys);
  }
  return batch;
}
