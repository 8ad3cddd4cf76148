import { and, eq, isNotNull } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { comparable } from "#engine/steps/keys.ts";
import { variableName } from "#engine/steps/variables.ts";
import { lookupPort } from "#features/tables/lookup-port.ts";
import { lookupRows, lookupTables } from "#features/tables/schema.ts";
import { orderNumberIn, type Value } from "#features/topics/masking.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { servingAny } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import type { Branch } from "./schema.ts";

const SAMPLED_ROWS = 1000;
const MOST_STATES = 12;

export interface Found {
  values: Value[];
  lookups: Branch["lookups"];
}

/** Returns how to find all that a branch could know about a mail: its order number, and its sender's rows. */
export async function valueFinder(store: Store, mailboxId: string) {
  const tables = await pinnedTables(store, mailboxId);
  return async (mail: Mail, address: string): Promise<Found> => {
    const found: Found = { values: orderNumberIn(mail), lookups: [] };
    const key = found.values[0]?.text;
    const guesses: Value[] = [];
    for (const { name, as, columns, states } of tables) {
      const own = await lookupPort(store, address, { mailboxId }).table(name).catch(asNoRows);
      const holdsKey = (row: (typeof own)[number], column = "") =>
        comparable(String(row[column] ?? "")) === comparable(key ?? "");
      const column = key && columns.find((column) => own.some((row) => holdsKey(row, column)));
      const [row, ...others] = column ? own.filter((row) => holdsKey(row, column)) : own;
      if (!row) continue;
      found.lookups.push({ table: name, as, column });
      for (const field of columns.filter((field) => others.every((other) => other[field] === row[field]))) {
        const expression = `${as}.${field}`;
        found.values.push({ expression, text: String(row[field] ?? "").trim() });
        // The row may have moved on since the reply was written.
        guesses.push(...(states.get(field) ?? []).map((text) => ({ expression, text, guessed: true })));
      }
    }
    return { ...found, values: [...found.values, ...guesses] };
  };
}

/** A table may be deleted meanwhile, or hold too many rows for one address. */
function asNoRows(error: unknown): never[] {
  if (isSortroomError(error)) return [];
  throw error;
}

async function pinnedTables(store: Store, mailboxId: string) {
  const usable = and(isNotNull(lookupTables.addressColumn), servingAny(lookupTables.mailboxIds, [mailboxId]));
  const tables = [];
  for (const table of await store.db.select().from(lookupTables).where(usable)) {
    const rows = await store.db.select().from(lookupRows).where(eq(lookupRows.batch, table.batch)).limit(SAMPLED_ROWS);
    const columns = table.columns.map(({ key }) => key).filter((key) => /^\p{L}/u.test(key));
    const statesOf = (column: string) => {
      const texts = [...Map.groupBy(rows, ({ cells }) => cells[column]?.trim() ?? "").keys()];
      const few = texts.length <= Math.min(MOST_STATES, rows.length / 3);
      return few ? texts.filter((text) => /^\p{L}[\p{L} ]{3,}$/u.test(text)) : [];
    };
    const as: string = variableName.safeParse(table.key).data ?? `row${tables.length + 1}`;
    tables.push({
      name: table.name,
      as,
      columns,
      states: new Map(columns.map((column) => [column, statesOf(column)])),
    });
  }
  return tables;
}
