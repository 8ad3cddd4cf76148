import { and, eq } from "drizzle-orm";
import { runById } from "#core/conversations/rows.ts";
import { conversations } from "#core/conversations/schema.ts";
import { redoFrom } from "#core/runs/redo.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { freeName } from "#engine/flow/settings.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { dropRows, saveTable } from "#features/tables/save-table.ts";
import { lookupTables } from "#features/tables/schema.ts";
import { readToStore } from "#features/tables/table-thread.ts";
import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages, LOCALES } from "#platform/base/languages.ts";
import type { Store } from "#platform/db/store.ts";

const WORDS = defineMessages("sampleShop", {
  table: "Sample orders",
  preparing: "being prepared",
  shipped: "shipped",
  delivered: "delivered",
});

export async function addSampleOrders(store: Store, mailboxId: string, language: string): Promise<void> {
  const words = textsIn(language, WORDS);
  const { sampleOrders } = await import("#core/mailboxes/sample/orders.ts");
  const taken = await store.db.select({ name: lookupTables.name }).from(lookupTables);
  const name = freeName(
    words.table,
    taken.map((table) => table.name),
  );
  const table = { name, addressColumn: "E-mail", options: {}, source: null, mailboxIds: [mailboxId] };
  const orders = sampleOrders([words.preparing, words.shipped, words.delivered]);
  await saveTable(store, table, await readToStore(Buffer.from(orders), {}, table.addressColumn));
}

/** Unless a person has given them to another mailbox. */
export async function deleteSampleOrders(store: Store, mailboxId: string): Promise<void> {
  for (const { id, name, batch, mailboxIds } of await store.db.select().from(lookupTables)) {
    const ours = LOCALES.some((language) => name.startsWith(textsIn(language, WORDS).table));
    if (!ours || String(mailboxIds) !== mailboxId) continue;
    await store.db.delete(lookupTables).where(eq(lookupTables.id, id));
    await dropRows(store, batch);
  }
}

/** Telling requests apart takes a model or a person. With no model, one mail comes as a person would have sorted it. */
export async function sortTwoRequests(store: Store, mailboxId: string, flow: Flow, portsFor: PortsFor) {
  const { TWO_REQUESTS } = await import("#core/mailboxes/sample/english.ts");
  const theirs = and(eq(conversations.mailboxId, mailboxId), eq(conversations.address, TWO_REQUESTS.address));
  const [conversation] = await store.db.select().from(conversations).where(theirs);
  if (!conversation?.runId) return;
  const { id: runId, state } = await runById(store, conversation.runId);
  const position = state.trace.findIndex((entry) => sorts(entry) && entry.outcome === "otherwise");
  const sort = flow.steps[state.trace[position]?.step ?? ""];
  if (!sort) return;
  const categories = Object.keys(Object(sort.categories));
  const asked = (at: 0 | 1) => ({ category: categories[at] ?? null, quote: TWO_REQUESTS.quotes[at] });
  const result = sortedInto({ requests: [asked(0), asked(1)] }, { rung: "person" });
  await redoFrom(store, { runId, position, result }, portsFor);
}
