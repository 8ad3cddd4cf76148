import { drafts } from "#core/outbox/schema.ts";
import { isPartyTo } from "#engine/mail/mentions.ts";
import { keysOf, parsed, type Row, selectAmong, selectWithOwned } from "#platform/db/any-table.ts";
import type { Store } from "#platform/db/store.ts";
import { requireHoldings } from "./erase.ts";
import { ownDrafts } from "./holdings.ts";
import { isFiledUnder } from "./redact.ts";
import { gathered, isSetUp, setUpNaming } from "./remains.ts";
import { uploadsOf } from "./remove.ts";
import { rowsOfConversations, type Trace } from "./traces.ts";

/**
 * By table, the rows that are the person's own, and the mail and drafts in which they have any role. Bytes, such as a
 * mail's source, are in base64. Of other people's rows that merely name them, `mentions` has only those lines.
 */
export async function exportCorrespondent(store: Store, address: string): Promise<Record<string, unknown>> {
  const holdings = await requireHoldings(store, address);
  const { person, traces, mails, conversationIds, messageIds } = holdings;
  const found = new Map<string, Trace>();
  const add = (trace: Trace) => found.set(nameOf(trace), trace);

  const addressed = ({ row }: Trace) => person.areIn([row.to, parsed(row.cc), parsed(row.bcc)]);
  traces.filter((trace) => !isSetUp(trace) && (isFiledUnder(person, trace) || addressed(trace))).forEach(add);
  const draftIds = (await store.db.select({ id: drafts.id }).from(drafts).where(ownDrafts(holdings))).map(
    ({ id }) => id,
  );
  const partyTo = mails.filter(({ mail }) => isPartyTo(person, mail)).map(({ id }) => id);
  const collect = async (table: string, column: string, values: string[]) =>
    (await selectAmong(store, table, column, values)).forEach((row) => void add({ table, row }));
  (await rowsOfConversations(store, conversationIds)).forEach(add);
  (await selectWithOwned(store, "messages", "id", messageIds)).forEach(add);
  (await selectWithOwned(store, "drafts", "id", draftIds)).forEach(add);
  for (const table of ["runs", "eval_cases"]) await collect(table, "message_id", messageIds);
  await collect("draft_mirrors", "draft_id", draftIds);
  await collect("messages", "id", partyTo);
  await collect("files", "id", await uploadsOf(store, holdings));

  const others = traces.filter((trace) => !isSetUp(trace) && !found.has(nameOf(trace)));
  return {
    ...byTable([...found.values()], (rows) => rows.map(readable)),
    mentions: byTable(others, (rows) => [...new Set(person.linesIn(rows.map(readable)))]),
    namedIn: gathered(await setUpNaming(store, traces)),
  };
}

function nameOf({ table, row }: Trace): string {
  return JSON.stringify([table, keysOf(table).map((key) => row[key])]);
}

function byTable(traces: Trace[], shown: (rows: Row[]) => unknown) {
  const tables = [...Map.groupBy(traces, ({ table }) => table)];
  return Object.fromEntries(tables.map(([table, own]) => [table, shown(own.map(({ row }) => row))]));
}

function readable(row: Row): Row {
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => [
      name,
      Buffer.isBuffer(value) ? value.toString("base64") : parsed(value),
    ]),
  );
}
