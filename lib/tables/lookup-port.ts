import { and, eq, sql } from "drizzle-orm";
import { prepared } from "../db/query.ts";
import { lookupKeys, lookupRows, lookupTables } from "../db/schema/lookups.ts";
import type { Store } from "../db/store.ts";
import { keyOf } from "../flow/check-resources.ts";
import { guardedFetch, webAddress } from "../net/fetch.ts";
import { refusedWith } from "../net/problems.ts";
import type { LookupPort, Row } from "../steps/ports.ts";
import { valueAt } from "../steps/variables.ts";
import { addressesIn, comparable } from "./cells.ts";
import { tableError } from "./problems.ts";
import { indexKey } from "./save-table.ts";

const MOST_ROWS = 5000;
/** What a look-up finds is kept in the run. */
const MAX_ANSWER_BYTES = 256 * 1024;

/** The only way from a run to a table or a server, bound to the address that replies go to. */
export function lookupPort(store: Store, address: string): LookupPort {
  return {
    table: (name, where) => tableRows(store, address, name, where),
    http: (request) => httpRows(store, address, request),
  };
}

const named = eq(lookupTables.key, sql.placeholder("table"));
const tableNamed = prepared((db) =>
  db
    .select({ columns: lookupTables.columns, addressColumn: lookupTables.addressColumn })
    .from(lookupTables)
    .where(named),
);
// Each joins the table again, so that a refresh between two queries cannot leave it with no rows.
const ownRows = prepared((db) =>
  db
    .select({ cells: lookupRows.cells })
    .from(lookupTables)
    .innerJoin(lookupRows, eq(lookupRows.batch, lookupTables.batch))
    .where(and(named, eq(lookupRows.address, sql.placeholder("address"))))
    .limit(MOST_ROWS + 1),
);
const publicRows = prepared((db) =>
  db
    .select({ cells: lookupRows.cells })
    .from(lookupTables)
    .innerJoin(lookupKeys, eq(lookupKeys.batch, lookupTables.batch))
    .innerJoin(lookupRows, and(eq(lookupRows.batch, lookupKeys.batch), eq(lookupRows.position, lookupKeys.position)))
    .where(and(named, eq(lookupKeys.key, sql.placeholder("key"))))
    .limit(MOST_ROWS + 1),
);

async function tableRows(store: Store, address: string, name: string, where?: { column: string; key: string }) {
  const table = keyOf(name);
  const [stored] = await tableNamed(store, { table });
  if (!stored) throw tableError("no-such-table", { table: name });
  const column = keyOf(where?.column ?? "");
  if (where && !stored.columns.some(({ key }) => key === column))
    throw tableError("table-no-column", { table: name, column: where.column });
  if (!where && stored.addressColumn === null) throw tableError("table-needs-key", { table: name });
  const key = comparable(where?.key ?? "");
  if (where && !key) return [];
  const rows =
    stored.addressColumn === null
      ? await publicRows(store, { table, key: indexKey(column, key) })
      : await ownRows(store, { table, address });
  if (rows.length > MOST_ROWS) throw tableError("too-many-rows", { limit: MOST_ROWS });
  return rows.map(({ cells }) => cells).filter((cells) => !where || comparable(cells[column] ?? "") === key);
}

async function httpRows(store: Store, address: string, request: Parameters<LookupPort["http"]>[0]): Promise<Row[]> {
  const { url, secret, resultField, addressField } = request;
  const { host } = webAddress(url);
  const headers = { accept: "application/json" };
  const response = await guardedFetch(store, url, { secret, headers, maxBytes: MAX_ANSWER_BYTES });
  if (!response.ok) await response.body?.cancel();
  if (response.status === 404 || response.status === 204) return [];
  if (!response.ok) throw refusedWith(host, response.status);
  const answer = parseJson(await response.text(), host);
  const rows = [resultField ? valueAt(answer, resultField.split(".")) : answer].flat().filter(isRow);
  if (addressField === null) return rows;
  const ownerOf = (row: Row) => valueAt(row, addressField.split("."));
  if (rows.length > 0 && rows.every((row) => ownerOf(row) === undefined))
    throw tableError("answer-names-nobody", { host, field: addressField });
  return rows.filter((row) => addressesIn(String(ownerOf(row))).includes(address));
}

function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !Array.isArray(value) && Object.keys(value).length > 0;
}

function parseJson(text: string, host: string): unknown {
  try {
    // A tracking number too long for a double would come out with other digits.
    return JSON.parse(text, (_key, value, context?: { source?: string }) =>
      Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value,
    );
  } catch {
    throw tableError("answer-not-json", { host });
  }
}
