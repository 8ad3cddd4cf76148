import { and, eq, isNotNull } from "drizzle-orm";
import { isSortroomError } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { refusedWith } from "#platform/net/problems.ts";
import { tableError } from "./problems.ts";
import { MAX_TABLE_BYTES } from "./read-table.ts";
import { saveTable, tableById } from "./save-table.ts";
import { type LookupTable, lookupTables } from "./schema.ts";
import { readToStore } from "./table-thread.ts";

const RETRY_MINUTES = 15;

export async function refreshDueTables(store: Store): Promise<void> {
  for (const table of await store.db.select().from(lookupTables).where(isNotNull(lookupTables.source))) {
    const { everyMinutes = 0 } = table.source ?? {};
    const minutes = table.problem ? Math.min(everyMinutes, RETRY_MINUTES) : everyMinutes;
    if (table.checkedAt + minutes * MINUTE <= Date.now()) await refreshTable(store, table);
  }
}

/** On any failure the old rows stay, and the table carries the reason. */
export async function refreshTable(store: Store, table: LookupTable): Promise<void> {
  try {
    const bytes = await download(store, sourceUrl(store, table), table.source?.secret);
    const packed = await readToStore(bytes, table.options, table.addressColumn);
    // Flows name columns, so an export that lost one is worse than yesterday's.
    const lost = table.columns.find(({ key }) => !packed.columns.some((column) => column.key === key));
    if (lost) throw tableError("table-no-column", { table: table.name, column: lost.title });
    const current = await tableById(store, table.id);
    if (current.checkedAt === table.checkedAt) await saveTable(store, current, packed, { earlier: current });
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    await store.db
      .update(lookupTables)
      .set({ problem: error.problem, checkedAt: Date.now() })
      .where(and(eq(lookupTables.id, table.id), eq(lookupTables.checkedAt, table.checkedAt)));
    await store.publish("progress", "tables");
  }
}

export function sourceUrl(store: Store, { source }: LookupTable): string {
  const url = source && store.vault.open(source.url);
  if (!url) throw tableError("table-address-lost");
  return url;
}

export async function download(store: Store, url: string, secret: string | undefined): Promise<Uint8Array> {
  const response = await guardedFetch(store, url, { secret, timeout: MINUTE, maxBytes: MAX_TABLE_BYTES });
  if (response.ok) return response.bytes();
  await response.body?.cancel();
  throw refusedWith(webAddress(url).host, response.status);
}
