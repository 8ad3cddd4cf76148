import { type Column, type SQL, sql } from "drizzle-orm";
import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/** Full-text indexes. They hold no truth: backups leave them out and their owners rebuild them. */
const INDEXES = ["messages", "passages", "mentions"] as const;
type Index = (typeof INDEXES)[number];

/** Words are letters and digits, already folded (see `wordsOf`), so both databases match alike. */
export interface SearchEntry {
  id: string;
  words: string[];
}

const postgres = dialect === "postgres";
/** PostgreSQL limits a word to 2 KB and a document to 1 MB. */
const LONGEST_WORD = 60;
export const MOST_WORDS = 8000;
const COMMON_FROM = 4000;
const USUAL_AUTOMERGE = 4;
const MOST_PAGES_MERGED = 100;
/** FTS5 keeps deleted words until it has rewritten a whole table, so the words of mail are in many small ones. */
const MAILS_IN_A_PART = 8192;
/** SQLite limits the terms of a union. */
const MOST_PARTS = 256;
const PARTS = "create table if not exists search_parts (name text primary key, has_deleted integer not null)";

function wordsTable(index: Index, position: unknown = 0): string {
  const part = Math.floor(Number(position) / MAILS_IN_A_PART) % MOST_PARTS;
  return `search_${index}_words${index === "messages" ? `_${part}` : ""}`;
}

function creationOf(table: string): string {
  // No query asks where in a text a word stands.
  return `create virtual table if not exists ${table} using fts5(words, content='', contentless_delete=1, detail=none, tokenize='ascii')`;
}

async function partsOf({ driver }: Store): Promise<string[]> {
  return (await driver.execute("select name from search_parts")).map(([name]) => String(name));
}

export async function createSearchIndexes({ driver }: Pick<Store, "driver">): Promise<void> {
  for (const index of INDEXES) {
    // Put-off index updates suit mail, which is written in bulk, but every search must read through them.
    const statements = postgres
      ? [
          `create table if not exists search_${index} (id text primary key, words tsvector not null)`,
          `create index if not exists search_${index}_words on search_${index} using gin (words) with (fastupdate = ${index !== "passages"})`,
        ]
      : [
          `create table if not exists search_${index} (position integer primary key, id text not null unique)`,
          index === "messages" ? PARTS : creationOf(wordsTable(index)),
        ];
    for (const statement of statements) await driver.execute(statement);
  }
}

/** Entries that are already there stay as they are. */
export function addToIndex(store: Store, index: Index, entries: SearchEntry[]): Promise<void> {
  const { execute } = store.driver;
  return store.transaction(async () => {
    const ids = entries.map(({ id }) => id);
    const texts = entries.map(({ words }) =>
      words
        .filter((word) => word.length <= LONGEST_WORD)
        .slice(0, MOST_WORDS)
        .join(" "),
    );
    if (postgres) {
      await execute(
        `insert into search_${index} select id, to_tsvector('simple', words) from unnest($1::text[], $2::text[]) as entry(id, words) on conflict do nothing`,
        [ids, texts],
      );
      return;
    }
    const tables = new Set(index === "messages" ? await partsOf(store) : [wordsTable(index)]);
    const added: [position: unknown, words: unknown][] = [];
    for (const [at, id] of ids.entries())
      for (const [position] of await execute(
        `insert or ignore into search_${index} (id) values (?) returning position`,
        [id],
      ))
        added.push([position, texts[at]]);
    for (const entry of added) {
      const table = wordsTable(index, entry[0]);
      if (!tables.has(table)) {
        await execute(creationOf(table));
        await execute("insert into search_parts values (?, false)", [table]);
        tables.add(table);
      }
      await execute(`insert into ${table} (rowid, words) values (?, ?)`, entry);
    }
  });
}

export function removeFromIndex(store: Store, index: Index, ids: string[]): Promise<void> {
  const { execute } = store.driver;
  return store.transaction(async () => {
    if (postgres) return void (await execute(`delete from search_${index} where id = any($1)`, [ids]));
    const removed = await execute(
      `delete from search_${index} where id in (select value from json_each(?)) returning position`,
      [JSON.stringify(ids)],
    );
    for (const [words, positions] of Map.groupBy(removed, ([position]) => wordsTable(index, position))) {
      const command = (name: string, value: number) =>
        execute(`insert into ${words} (${words}, rank) values ('${name}', ${value})`);
      // Left to itself, FTS5 answers a hundred deletions by rewriting thousands of pages at once.
      await command("automerge", 0);
      for (const position of positions) await execute(`delete from ${words} where rowid = ?`, position);
      await command("automerge", USUAL_AUTOMERGE);
      await command("merge", Math.min(positions.length, MOST_PAGES_MERGED));
      await execute("update search_parts set has_deleted = true where name = ?", [words]);
    }
  });
}

/** Removes the traces of deleted rows from the index of mail and from the files, where that is in our hands. */
export async function scrub(store: Store): Promise<void> {
  const { execute } = store.driver;
  for (const [words] of postgres ? [] : await execute("select name from search_parts where has_deleted"))
    await store.transaction(async () => {
      // The first may only finish a merge that had copied the words before they were deleted.
      for (let pass = 0; pass < 2; pass++) await execute(`insert into ${words} (${words}) values ('optimize')`);
      await execute("update search_parts set has_deleted = false where name = ?", [words]);
    });
  await store.driver.scrub();
}

/** Conditions: the mail named by `id` has, for each of the words, a word that starts with it. */
export interface MailSearch {
  matching: SQL;
  /**
   * Given for common words, of which every match would otherwise be fetched first: the same condition, in a form that
   * tests rows in the query's own order, and so suits a limit.
   */
  scanning: SQL | undefined;
}

export async function mailWithAllWords(store: Store, id: Column, words: string[]): Promise<MailSearch> {
  if (postgres) return withAllWordsOnPostgres(store, id, words);
  const prefixes = words.map((word) => `"${word}"*`).join(" ");
  const inParts = (await partsOf(store)).map((table) => sql`select rowid from ${sql.raw(table)}(${prefixes})`);
  const positions = sql`(${sql.join([sql`select 0 where false`, ...inParts], sql` union all `)})`;
  const beyondCommon = await store.db.select({ one: sql`1` }).from(positions).limit(1).offset(COMMON_FROM);
  return {
    matching: sql`${id} in (select id from search_messages where position in ${positions})`,
    scanning:
      beyondCommon.length > 0
        ? sql`exists (select 1 from search_messages entry where entry.id = ${id} and +entry.position in ${positions})`
        : undefined,
  };
}

/** The planner takes every prefix to match one mail in fifty, so it is not left to choose. */
async function withAllWordsOnPostgres(store: Store, id: Column, words: string[]): Promise<MailSearch> {
  const query = words.map((word) => `${word}:*`).join(" & ");
  const first = await byIndex(store, () =>
    store.driver.execute(
      `select id from search_messages where words @@ to_tsquery('simple', $1) limit ${COMMON_FROM + 1}`,
      [query],
    ),
  );
  if (first.length <= COMMON_FROM)
    return { matching: sql`${id} = any(${sql.param(first.flat())}::text[])`, scanning: undefined };
  const hasWords = sql`words @@ to_tsquery('simple', ${query})`;
  return {
    matching: sql`${id} in (select id from search_messages where ${hasWords})`,
    scanning: sql`(select ${hasWords} from search_messages entry where entry.id = ${id})`,
  };
}

/** PostgreSQL's planner would often scan the table, unaware that it must then unpack every entry. */
function byIndex<Result>(store: Store, search: () => Promise<Result>): Promise<Result> {
  if (!postgres) return search();
  return store.transaction(() => store.driver.execute("set local enable_seqscan = off").then(search));
}

/** The ids of the entries that have any of the words. */
export async function entriesWithAny({ driver }: Store, index: "mentions", words: string[]): Promise<string[]> {
  const rows = await (postgres
    ? driver.execute(`select id from search_${index} where words @@ to_tsquery('simple', $1)`, [words.join(" | ")])
    : driver.execute(`select id from search_${index} where position in (select rowid from ${wordsTable(index)}(?))`, [
        words.map((word) => `"${word}"`).join(" OR "),
      ]));
  return rows.map(([id]) => String(id));
}

/** The forms of one word, of which an entry must have one, and how much that counts. */
export interface SoughtWord {
  forms: string[];
  weight: number;
}

/**
 * The scores, by id, of entries that have any of the words, best first, `except` some. A word counts for more the fewer of the `total` entries
 * have it. The databases' own rankings are not used: they differ, and PostgreSQL's is slow and ignores rarity.
 */
export async function bestMatches(
  store: Store,
  index: "passages",
  words: SoughtWord[],
  { most, total, except }: { most: number; total: number; except: string[] },
): Promise<Map<string, number>> {
  if (words.length === 0) return new Map();
  const { execute } = store.driver;
  const matches = words.map((_, at) =>
    postgres
      ? `word${at} as materialized (select ctid as entry from search_${index} where words @@ $${at + 1}::tsquery)`
      : `word${at} as materialized (select rowid as entry from search_${index}_words(?))`,
  );
  const scores = words.map(
    ({ weight }, at) =>
      `select entry, (select ${weight} * ln(1 + cast(${total} as real) / nullif(count(*), 0)) from word${at}) as score from word${at}`,
  );
  const excepted = postgres
    ? `select ctid from search_${index} where id = any(array(select json_array_elements_text($${words.length + 1}::json)))`
    : `select position from search_${index} where id in (select value from json_each(?))`;
  const queries = words.map(({ forms }) =>
    postgres ? forms.join(" | ") : forms.map((form) => `"${form}"`).join(" OR "),
  );
  const search = () =>
    execute(
      `with ${matches.join(", ")},
        best as (select entry, sum(score) as score from (${scores.join(" union all ")}) as scores group by entry having entry not in (${excepted}) order by 2 desc, 1 limit ${most})
      select (select id from search_${index} where ${postgres ? "ctid" : "position"} = entry), score from best order by score desc, entry`,
      [...queries, JSON.stringify(except)],
    );
  const rows = await byIndex(store, search);
  return new Map(rows.map(([id, score]) => [String(id), Number(score)]));
}
