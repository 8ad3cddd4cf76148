import { getTableName } from "drizzle-orm";
import type { Mentions } from "#engine/mail/mentions.ts";
import { parsed, type Row, rowsHolding, selectWithOwned } from "#platform/db/any-table.ts";
import { GROUPED_BY } from "#platform/db/changes.ts";
import { shapes } from "#platform/db/shapes.ts";
import type { Store } from "#platform/db/store.ts";
import { KEPT_ON_PURPOSE } from "../forget.ts";
import { groupsMentioning } from "./mention-index.ts";

/** A row that holds the address. Its bytes are left out, being large. */
export interface Trace {
  table: string;
  row: Row;
}

/** Finds it in every text and every file in the database, or in these tables. */
export async function findTraces(store: Store, person: Mentions, tables = shapes().map(({ name }) => name)) {
  const traces: Trace[] = [];
  const values = await groupsMentioning(store, person);
  for (const table of tables) {
    const column = GROUPED_BY[table];
    for await (const row of rowsHolding(store, table, person.spellings, column ? { column, values } : undefined)) {
      if (!person.areIn(Object.values(row).map(readable))) continue;
      traces.push({ table, row: Object.fromEntries(Object.entries(row).filter(([, one]) => !Buffer.isBuffer(one))) });
    }
  }
  return traces;
}

/** All that erasing these conversations would delete. */
export async function rowsOfConversations(store: Store, ids: string[]): Promise<Trace[]> {
  const rows = [await selectWithOwned(store, "conversations", "id", ids)];
  for (const kept of KEPT_ON_PURPOSE)
    rows.push(await selectWithOwned(store, getTableName(kept), "conversation_id", ids));
  return rows.flat();
}

export function rowsIn(traces: Trace[], table: string): Row[] {
  return traces.filter((trace) => trace.table === table).map(({ row }) => row);
}

export function idsIn(traces: Trace[], table: string, column = "id"): string[] {
  return rowsIn(traces, table).map((row) => String(row[column]));
}

export function conversationOf({ table, row }: Trace): string | undefined {
  const id = table === "conversations" ? row.id : row.conversation_id;
  return typeof id === "string" ? id : undefined;
}

function readable(value: unknown): unknown {
  return Buffer.isBuffer(value) ? value.toString() : parsed(value);
}
