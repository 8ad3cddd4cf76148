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

export async function createSearchIndexes({ driver }: Store): Promise<void> {
  for (const index of INDEXES) {
    const statements = postgres
      ? [
          `create table if not exists search_${index} (id text primary key, words tsvector not null)`,
          `create index if not exists search_${index}_words on search_${index} using gin (words)`,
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
    for (const id of ids) {
      const [removed] = await execute(`delete from search_${index} where id = ? returning position`, [id]);
      if (removed) await execute(`delete from search_${index}_words where rowid = ?`, removed);
    }
  });
}

/** A condition: the entry named by `id` has, for each of the words, a word that starts with it. */
export function hasAllWords(index: Index, id: Column, words: string[]): SQL {
  const table = sql.raw(`search_${index}`);
  return postgres
    ? sql`${id} in (select id from ${table} where words @@ to_tsquery('simple', ${words.map((word) => `${word}:*`).join(" & ")}))`
    : sql`${id} in (select id from ${table} where position in (select rowid from ${table}_words(${words.map((word) => `"${word}"*`).join(" ")})))`;
}

/** The ids of entries that have any of the words, best first. */
export async function bestMatches({ driver }: Store, index: Index, words: string[], most: number): Promise<string[]> {
  if (words.length === 0) return [];
  const rows = postgres
    ? await driver.execute(
        `select id from search_${index}, to_tsquery('simple', $1) query where words @@ query order by ts_rank(words, query, 1) desc limit $2`,
        [words.join(" | "), most],
      )
    : await driver.execute(
        `select id from (select rowid, rank from search_${index}_words(?) order by rank limit ?) best join search_${index} on position = best.rowid order by best.rank`,
        [words.map((word) => `"${word}"`).join(" OR "), most],
      );
  return rows.map(([id]) => String(id));
}
