import { keysOf, type Row, selectAmong, updateRow } from "#platform/db/any-table.ts";
import { shapes } from "#platform/db/shapes.ts";
import type { Store } from "#platform/db/store.ts";

/** Rows by table, each as its primary key. */
export type Keys = Record<string, Row[]>;

/** The reports work these out again. */
const DERIVED = ["topic_examples", "recounts"];

/** Read off the schema, so that none that is added later is left behind. One with a row for each conversation stays. */
function movableTables(): string[] {
  return shapes()
    .filter(({ name, columns }) => columns.some((one) => one.name === "conversation_id") && !DERIVED.includes(name))
    .map(({ name }) => name)
    .filter((name) => keysOf(name).join() !== "conversation_id");
}

/** The rows of a conversation, or only those that belong to these mails, runs and drafts. */
export async function rowsOf(store: Store, conversationId: string, owners?: Set<unknown>): Promise<Keys> {
  const found: Keys = {};
  for (const { name, columns } of shapes().filter((table) => movableTables().includes(table.name))) {
    const keys = keysOf(name);
    const links = columns.flatMap((one) => (/^(?:id|(?:message|run|draft)_id)$/.test(one.name) ? one.name : []));
    const rows = await selectAmong(store, name, "conversation_id", [conversationId], [...new Set([...keys, ...links])]);
    found[name] = rows
      .filter((row) => !owners || links.some((link) => owners.has(row[link])))
      .map((row) => Object.fromEntries(keys.map((key) => [key, row[key]])));
  }
  return found;
}

export async function moveRows(store: Store, rows: Keys, from: string, to: string): Promise<void> {
  for (const [table, keys] of Object.entries(rows))
    for (const key of keys) await updateRow(store, table, { ...key, conversation_id: from }, { conversation_id: to });
}
