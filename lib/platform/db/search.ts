import { type Column, type SQL, sql } from "drizzle-orm";
import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/** Full-text indexes. They hold no truth: backups leave them out and their owners rebuild them. */
const INDEXES = ["messages", "passages"] as const;
type Index = (typeof INDEXES)[number];

/** Words are letters and digits, already folded (see `wordsOf`), so both databases match alike. */
export interface SearchEntry {
  id: string;
  words: string[];
}

const postgres = dialect === "postgres";
/** PostgreSQL limits a word to 2 KB and a document to 1 MB. */
const LONGEST_WORD = 60;
const MOST_WORDS = 8000;
const COMMON_FROM = 4000;
const USUAL_AUTOMERGE = 4;
const MOST_PAGES_MERGED = 100;

export async function createSearchIndexes({ driver }: Pick<Store, "driver">): Promise<void> {
  for (const index of INDEXES) {
    // Put-off index updates suit mail, which is written in bulk, but every search must read through them.
    const statements = postgres
      ? [
          `create table if not exists search_${index} (id text primary key, words tsvector not null)`,
          `create index if not exists search_${index}_words on search_${index} using gin (words) with (fastupdate = ${index === "messages"})`,
        ]
      : [
          `create table if not exists search_${index} (position integer primary key, id text not null unique)`,
          `create virtual table if not exists search_${index}_words using fts5(words, content='', contentless_delete=1, tokenize='ascii')`,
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
    for (const [at, id] of ids.entries()) {
      const [added] = await execute(`insert or ignore into search_${index} (id) values (?) returning position`, [id]);
      if (added) await execute(`insert into search_${index}_words (rowid, words) values (?, ?)`, [added[0], texts[at]]);
    }
  });
}

export function removeFromIndex(store: Store, index: Index, ids: string[]): Promise<void> {
  const { execute } = store.driver;
  return store.transaction(async () => {
    if (postgres) return void (await execute(`delete from search_${index} where id = any($1)`, [ids]));
    if (ids.length === 0) return;
    const words = `search_${index}_words`;
    const command = (name: string, value: number) =>
      execute(`insert into ${words} (${words}, rank) values ('${name}', ${value})`);
    // Left to itself, FTS5 answers a hundred deletions by rewriting thousands of pages at once.
    await command("automerge", 0);
    for (const id of ids) {
      const [removed] = await execute(`delete from search_${index} where id = ? returning position`, [id]);
      if (removed) await execute(`delete from ${words} where rowid = ?`, removed);
    }
    await command("automerge", USUAL_AUTOMERGE);
    await command("merge", Math.min(ids.length, MOST_PAGES_MERGED));
  });
}

/**
 * A condition: the entry named by `id` has, for each of the words, a word that starts with it. SQLite fetches every
 * match first, unless `rowByRow` has it test rows in the query's own order, which suits common words and a limit.
 */
export function hasAllWords(index: Index, id: Column, words: string[], rowByRow = false): SQL {
  const table = sql.raw(`search_${index}`);
  if (postgres) {
    const query = words.map((word) => `${word}:*`).join(" & ");
    return sql`${id} in (select id from ${table} where words @@ to_tsquery('simple', ${query}))`;
  }
  const positions = sql`(select rowid from ${table}_words(${prefixesOf(words)}))`;
  return rowByRow
    ? sql`exists (select 1 from ${table} entry where entry.id = ${id} and +entry.position in ${positions})`
    : sql`${id} in (select id from ${table} where position in ${positions})`;
}

/** Whether so many entries have all the words that `rowByRow` is quicker. PostgreSQL's planner judges that itself. */
export async function areCommon({ driver }: Store, index: Index, words: string[]): Promise<boolean> {
  if (postgres) return false;
  const query = `select rowid from search_${index}_words(?) limit 1 offset ${COMMON_FROM}`;
  return (await driver.execute(query, [prefixesOf(words)])).length > 0;
}

function prefixesOf(words: string[]): string {
  return words.map((word) => `"${word}"*`).join(" ");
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
  index: Index,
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
  // For a common word the planner would scan the table, unaware that it must then unpack every entry.
  const rows = await (postgres
    ? store.transaction(() => execute("set local enable_seqscan = off").then(search))
    : search());
  return new Map(rows.map(([id, score]) => [String(id), Number(score)]));
}
