import { isNotNull } from "drizzle-orm";
import { lookupTables } from "#features/tables/schema.ts";
import { type Shared, servesAny } from "#platform/base/sharing.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { httpSecrets } from "#platform/net/schema.ts";
import type { VendorName } from "./vendors/index.ts";

/** A connection is a stored secret that knows which shop it opens, so it is sealed, shared and restored as one. */
export interface Shop extends Shared {
  name: string;
  vendor: VendorName;
  url: string;
}

/** With null, those of every mailbox. */
export async function shopsServing(store: Store, mailboxIds: string[] | null): Promise<Shop[]> {
  const rows = (await shopKeys(store, {})).filter((row) => servesAny(row, mailboxIds));
  return rows.map(({ shop, ...secret }) => ({ ...secret, ...shop }) as Shop);
}

/** The tables whose rows each belong to a customer. */
export async function pinnedTablesServing(store: Store, mailboxIds: string[] | null) {
  return (await pinnedTables(store, {})).filter((table) => servesAny(table, mailboxIds));
}

const shopKeys = prepared((db) => {
  const { name, shop, mailboxIds } = httpSecrets;
  return db.select({ name, shop, mailboxIds }).from(httpSecrets).where(isNotNull(shop)).orderBy(name);
});

const pinnedTables = prepared((db) => {
  const { name, key, columns, addressColumn, mailboxIds } = lookupTables;
  const wanted = { name, key, columns, addressColumn, mailboxIds };
  return db.select(wanted).from(lookupTables).where(isNotNull(addressColumn)).orderBy(key);
});
