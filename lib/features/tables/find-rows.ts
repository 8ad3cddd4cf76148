import { and, eq, inArray, sql } from "drizzle-orm";
import { keyOf } from "#engine/flow/check-resources.ts";
import { spellingsOf } from "#engine/mail/mentions.ts";
import { comparable, plainKey, withKey } from "#engine/steps/keys.ts";
import { servesAny } from "#platform/base/sharing.ts";
import { among, prepared } from "#platform/db/query.ts";
import { requireServing } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { indexKeys } from "./cells.ts";
import { tableError } from "./problems.ts";
import { lookupKeys, lookupRows, lookupTables } from "./schema.ts";

const MOST_ROWS = 5000;

/** Who asks, and through which mailbox. */
export interface Asker {
  address: string;
  mailboxIds: [string];
  /** Keeps their own rows by table, since a run reads them to find a key and again to look it up. */
  read?: Map<string, Awaited<ReturnType<typeof rowsByAddress>>>;
}

/** The rows that the asker may learn. */
export async function findRows(store: Store, asker: Asker, name: string, where?: { column: string; key: string }) {
  const table = keyOf(name);
  const [stored] = await tableNamed(store, { table });
  if (!stored) throw tableError("no-such-table", { table: name });
  requireServing({ ...stored, name }, asker.mailboxIds);
  const column = keyOf(where?.column ?? "");
  if (where && !stored.columns.some(({ key }) => key === column))
    throw tableError("table-no-column", { table: name, column: where.column });
  if (!where && stored.addressColumn === null) throw tableError("table-needs-key", { table: name });
  const key = where?.key ?? "";
  if (where && !comparable(key)) return [];
  const found =
    stored.addressColumn === null ? await publicRows(store, table, column, key) : await ownRows(store, table, asker);
  if (found.length > MOST_ROWS) throw tableError("too-many-rows", { limit: MOST_ROWS });
  const byPosition = new Map(found.sort((a, b) => a.position - b.position).map((row) => [row.position, row.cells]));
  const rows = [...byPosition.values()];
  return where ? withKey(rows, key, (cells) => cells[column] ?? "") : rows;
}

/** What a column holds in the asker's own rows. A public or missing table has none. */
export async function ownKeys(store: Store, asker: Asker, name: string, column: string): Promise<string[]> {
  const rows = asker.address ? await ownRows(store, keyOf(name), asker) : [];
  const key = keyOf(column);
  return rows.flatMap((row) => (servesAny(row, asker.mailboxIds) && row.cells[key]) || []);
}

async function ownRows(store: Store, table: string, { address, read }: Asker) {
  const [ascii, accented] = spellingsOf(address);
  const rows = read?.get(table) ?? (await rowsByAddress(store, { table, ascii, accented }));
  read?.set(table, rows);
  return rows;
}

function publicRows(store: Store, table: string, column: string, key: string) {
  // A table that has not changed since plain forms were first indexed has 10045.0 only as written.
  const keys = new Set([key, `${plainKey(key)}.0`].flatMap((form) => indexKeys(column, form)));
  return rowsByKey(store, { table, keys: JSON.stringify([...keys]) });
}

const { columns, addressColumn, mailboxIds } = lookupTables;
const row = { position: lookupRows.position, cells: lookupRows.cells, mailboxIds };
const named = eq(lookupTables.key, sql.placeholder("table"));
const tableNamed = prepared((db) => db.select({ columns, addressColumn, mailboxIds }).from(lookupTables).where(named));
// Each joins the table again, so that a refresh between two queries cannot leave it with no rows.
const rowsByAddress = prepared((db) =>
  db
    .select(row)
    .from(lookupTables)
    .innerJoin(lookupRows, eq(lookupRows.batch, lookupTables.batch))
    .where(and(named, inArray(lookupRows.address, [sql.placeholder("ascii"), sql.placeholder("accented")])))
    .limit(MOST_ROWS + 1),
);
const rowsByKey = prepared((db) =>
  db
    .selectDistinct(row)
    .from(lookupTables)
    .innerJoin(lookupKeys, eq(lookupKeys.batch, lookupTables.batch))
    .innerJoin(lookupRows, and(eq(lookupRows.batch, lookupKeys.batch), eq(lookupRows.position, lookupKeys.position)))
    .where(and(named, among(lookupKeys.key, sql.placeholder("keys"))))
    .limit(MOST_ROWS + 1),
);
