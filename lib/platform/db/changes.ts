import { dialect } from "./dialect.ts";
import { PACKING_GUARD } from "./packing.ts";
import type { Store } from "./store.ts";

/*
 * The database itself notes every change to the tables that grow with mail, so no writer can forget to. The notes are
 * `changed_groups` and `tallies`. Like the search indexes they hold no truth, and backups leave them out.
 *
 * On SQLite a trigger on inserts would slow a backlog. There `collectChanges` notes new rows afterwards and moves their
 * table's mark past them, and triggers watch only the rows up to the mark.
 */

/** Each table with the indexed column that sorts its rows into small groups. A table that is not here is searched whole. */
export const GROUPED_BY: Record<string, string> = {
  conversations: "id",
  messages: "conversation_id",
  drafts: "conversation_id",
  runs: "conversation_id",
  agent_events: "conversation_id",
  internal_notes: "conversation_id",
  keyword_checks: "conversation_id",
  learned_examples: "conversation_id",
  counted_conversations: "conversation_id",
  topic_examples: "conversation_id",
  flagged_messages: "message_id",
  replay_answers: "message_id",
  draft_revisions: "draft_id",
  promises: "draft_id",
  forgotten_mail: "fingerprint",
  model_calls: "id",
  audit_log: "id",
  files: "id",
};

/** The tables whose rows are counted by mailbox and by this column. */
export const TALLIED_BY = { messages: "direction", drafts: "status", conversations: "place" };
export type Tallied = keyof typeof TALLIED_BY;

const postgres = dialect === "postgres";
const TABLES = Object.keys(GROUPED_BY);
const ROWS_AT_ONCE = 2000;
/** Fewer rows than this are summed in well under a millisecond. */
const WORTH_FOLDING = 500;

/** A migration may rewrite any table, so the notes are begun anew after it. */
export async function stopNotingChanges({ driver: { execute } }: Store): Promise<void> {
  if (postgres) await execute(`drop function if exists ${TABLES.map((table) => `note_${table}`)} cascade`);
  else
    for (const [name] of await execute("select name from sqlite_master where type = 'trigger' and name like 'own%'"))
      await execute(`drop trigger ${name}`);
  for (const table of ["changed_groups", "tallies", "noted_rows"]) await execute(`drop table if exists ${table}`);
}

export async function noteChanges({ driver: { execute } }: Store): Promise<void> {
  const begun = postgres
    ? "select 1 where to_regclass('tallies') is not null"
    : "select 1 from sqlite_master where name = 'tallies'";
  if ((await execute(begun)).length > 0) return;
  // Each change is a row of its own, so that no two transactions wait for one counter.
  await execute("create table tallies (kind text, mailbox_id text, state text, amount integer)");
  if (postgres) await execute(onPostgres().join(";"));
  else for (const statement of onSqlite()) await execute(statement);
}

function onSqlite(): string[] {
  return [
    "create table changed_groups (id text primary key) without rowid",
    "create table noted_rows (name text primary key, mark integer not null) without rowid",
    `insert into noted_rows values ${TABLES.map((table) => `('${table}', 0)`)}`,
    `create trigger own_packing ${PACKING_GUARD}`,
    ...TABLES.flatMap((table) => {
      const on = (event: string) =>
        `create trigger own_${table}_${event} after ${event} on ${table} when old.rowid <= ${markOf(table)}`;
      const last = `(select coalesce(max(rowid), 0) from ${table})`;
      // SQLite gives the last row's number out again.
      const lowerMark = `update noted_rows set mark = ${last} where name = '${table}' and mark > ${last};`;
      return [
        `${on("update")} begin ${notesOf(table, "update")} end`,
        `${on("delete")} begin ${notesOf(table, "delete")} ${lowerMark} end`,
      ];
    }),
  ];
}

function onPostgres(): string[] {
  return [
    "create table changed_groups (id text not null)",
    "create index changed_groups_id on changed_groups (id)",
    ...TABLES.flatMap((table) => [
      `create function note_${table}() returns trigger language plpgsql as $$ begin
        if tg_op = 'INSERT' then ${notesOf(table, "insert")}
        elsif tg_op = 'UPDATE' then ${notesOf(table, "update")}
        else ${notesOf(table, "delete")} end if; return null; end $$`,
      `create trigger note after insert or update or delete on ${table} for each row execute function note_${table}()`,
      ...notesOfNew(table, "true"),
    ]),
  ];
}

/** A trigger's statements. */
function notesOf(table: string, event: "insert" | "update" | "delete"): string {
  const group = GROUPED_BY[table];
  const state = TALLIED_BY[table as Tallied];
  const changed = (row: string, when = "true") =>
    `insert into changed_groups select ${row}.${group} where ${when} on conflict do nothing;`;
  const count = (row: string, amount: number) => `('${table}', ${row}.mailbox_id, ${row}.${state}, ${amount})`;
  const tally = (rows: string[], when = "true") =>
    state ? `insert into tallies select * from (values ${rows}) as counts where ${when};` : "";
  if (event === "insert") return changed("new") + tally([count("new", 1)]);
  if (event === "delete") return changed("old") + tally([count("old", -1)]);
  const moved = `old.${state} <> new.${state} or old.mailbox_id <> new.mailbox_id`;
  return (
    changed("new") + changed("old", `old.${group} <> new.${group}`) + tally([count("old", -1), count("new", 1)], moved)
  );
}

function notesOfNew(table: string, which: string): string[] {
  const state = TALLIED_BY[table as Tallied];
  const counts = `select '${table}', mailbox_id, ${state}, count(*) from ${table} where ${which} group by 2, 3`;
  return [
    `insert into changed_groups select ${GROUPED_BY[table]} from ${table} where ${which} on conflict do nothing`,
    ...(state ? [`insert into tallies ${counts}`] : []),
  ];
}

function markOf(table: string): string {
  return `(select mark from noted_rows where name = '${table}')`;
}

/** A query for the rows that are not in `tallies` yet, in its shape. */
export function untallied(table: Tallied): string {
  // The bound above makes the planner read these few rows, and not a whole index.
  const which = postgres ? "false" : `rowid between ${markOf(table)} + 1 and (select max(rowid) from ${table})`;
  return `select mailbox_id, ${TALLIED_BY[table]} as state, 1 as amount from ${table} where ${which}`;
}

const BEHIND = `select name from (${TABLES.map(
  (table) => `select '${table}' as name where (select max(rowid) from ${table}) > ${markOf(table)}`,
).join(" union all ")})`;

/** Notes the rows that are new, for about this many milliseconds. Returns whether it has caught up. */
export async function collectChanges(store: Store, patience: number): Promise<boolean> {
  const { execute } = store.driver;
  const deadline = performance.now() + patience;
  for (const [table] of postgres ? [] : await execute(BEHIND))
    while (await collectSome(store, String(table))) if (performance.now() > deadline) return false;
  await foldTallies(store);
  return true;
}

function collectSome({ transaction, driver: { execute } }: Store, table: string): Promise<boolean> {
  const isNew = `rowid > ${markOf(table)}`;
  return transaction(async () => {
    const [[last, count] = []] = await execute(
      `select max(rowid), count(*) from (select rowid from ${table} where ${isNew} order by rowid limit ${ROWS_AT_ONCE})`,
    );
    if (last === null) return false;
    for (const statement of notesOfNew(table, `${isNew} and rowid <= ?`)) await execute(statement, [last]);
    await execute("update noted_rows set mark = ? where name = ?", [last, table]);
    return count === ROWS_AT_ONCE;
  });
}

/** Replaces the changes with their sums. */
async function foldTallies({ transaction, driver: { execute } }: Store): Promise<void> {
  const sums = (from: string) =>
    `select kind, mailbox_id, state, sum(amount) from ${from} group by 1, 2, 3 having sum(amount) <> 0`;
  const [[surplus] = []] = await execute("select count(*) - count(distinct mailbox_id || state) from tallies");
  if (Number(surplus) < WORTH_FOLDING) return;
  if (postgres)
    return void (await execute(`with gone as (delete from tallies returning *) insert into tallies ${sums("gone")}`));
  await transaction(async () => {
    const folded = await execute(sums("tallies"));
    await execute("delete from tallies");
    for (const row of folded) await execute("insert into tallies values (?, ?, ?, ?)", row);
  });
}

/** The groups that have changed since they were last settled, oldest first. */
export async function changedGroups({ driver }: Store, most?: number): Promise<string[]> {
  const rows = await driver.execute(
    `select distinct id from changed_groups order by id ${most ? `limit ${most}` : ""}`,
  );
  return rows.map(([id]) => String(id));
}

/** Call it before reading their rows, in the same transaction, so that a change made meanwhile keeps its note. */
export async function settleGroups({ driver }: Store, ids: string[]): Promise<void> {
  await (postgres
    ? driver.execute("delete from changed_groups where id = any($1)", [ids])
    : driver.execute("delete from changed_groups where id in (select value from json_each(?))", [JSON.stringify(ids)]));
}
