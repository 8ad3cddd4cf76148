import { and, isNotNull } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { flows } from "#core/runs/schema.ts";
import { knowledgeDocuments } from "#features/knowledge/schema.ts";
import { lookupTables } from "#features/tables/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Trace } from "./traces.ts";

/** In the order in which they are told. */
const KINDS = [
  "accounts",
  "mailboxes",
  "notices",
  "flows",
  "knowledge",
  "snippets",
  "skills",
  "tables",
  "uploads",
  "settings",
  "attachments",
  "tableSources",
  "backups",
  "rule",
] as const;

/** A kind of place that still holds the address, or for `rule` its hash, and which ones, by the names that people see. */
export interface Remainder {
  kind: (typeof KINDS)[number];
  names: string[];
}

/**
 * What the team has set up, and the column that names each row. Changing these would change what the product does or
 * tells customers, so that is left to a person. Every other table loses the address, including any added later.
 */
const SET_UP: Record<string, [Remainder["kind"], column: string]> = {
  users: ["accounts", "email"],
  credentials: ["accounts", "account_id"],
  invitations: ["accounts", "email"],
  mailboxes: ["mailboxes", "address"],
  mailbox_accounts: ["mailboxes", "mailbox_id"],
  notice_channels: ["notices", "label"],
  flows: ["flows", "name"],
  flow_versions: ["flows", "flow_id"],
  flow_drafts: ["flows", "flow_id"],
  knowledge_documents: ["knowledge", "title"],
  knowledge_passages: ["knowledge", "document_id"],
  knowledge_drafts: ["knowledge", "title"],
  snippets: ["snippets", "name"],
  skills: ["skills", "name"],
  lookup_tables: ["tables", "name"],
  lookup_rows: ["tables", "batch"],
  files: ["uploads", "name"],
  tool_servers: ["settings", "name"],
  settings: ["settings", "key"],
};

/** Of a look-up table's rows, only the public ones: the others are customers' data. */
export function isSetUp({ table, row }: Trace): boolean {
  return table in SET_UP && !(table === "lookup_rows" && row.address);
}

export async function setUpNaming(store: Store, traces: Trace[]): Promise<Remainder[]> {
  const names = await namesById(store);
  // The copy of a --flow file says nothing that its flow does not.
  const told = traces.filter(
    (trace) => isSetUp(trace) && !(trace.table === "settings" && trace.row.key === "flow-file"),
  );
  return told.flatMap(({ table, row }) => {
    const [kind, column] = SET_UP[table] ?? [];
    const name = String(row[column ?? ""]);
    return kind ? { kind, names: [names.get(name) ?? name] } : [];
  });
}

/** The tables whose next refresh may bring these rows back. */
export async function refreshedAmong(store: Store, batches: string[]): Promise<Remainder[]> {
  const tables = await store.db
    .select({ name: lookupTables.name })
    .from(lookupTables)
    .where(and(among(lookupTables.batch, batches), isNotNull(lookupTables.source)));
  return tables.map(({ name }) => ({ kind: "tableSources", names: [name] }));
}

/** One entry for each kind that has any. */
export function gathered(remains: Remainder[]): Remainder[] {
  return KINDS.flatMap((kind) => {
    const own = remains.filter((one) => one.kind === kind);
    return own.length > 0 ? { kind, names: [...new Set(own.flatMap(({ names }) => names))] } : [];
  });
}

async function namesById({ db }: Store): Promise<Map<string, string>> {
  const named = [
    ...(await db.select({ id: flows.id, name: flows.name }).from(flows)),
    ...(await db.select({ id: mailboxes.id, name: mailboxes.address }).from(mailboxes)),
    ...(await db.select({ id: knowledgeDocuments.id, name: knowledgeDocuments.title }).from(knowledgeDocuments)),
    ...(await db.select({ id: lookupTables.batch, name: lookupTables.name }).from(lookupTables)),
  ];
  return new Map(named.map(({ id, name }) => [id, name]));
}
