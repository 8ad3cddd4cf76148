import { count, eq, inArray, not, sql } from "drizzle-orm";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import { addToIndex, bestMatches, removeFromIndex } from "#platform/db/search.ts";
import { servingAny } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { closenessTo, VECTORS } from "./meaning.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { knowledgeDocuments, knowledgePassages } from "./schema.ts";
import { stemsByWord } from "./stems.ts";

export type FoundPassage = Passage & { id: string; documentId: string };

/** Bounds the time that a pasted mail takes as a query. */
const MOST_WORDS = 16;
const TITLE_WEIGHT = 0.3;
/** How many of the best matches by words are weighed against meaning. */
const CANDIDATES = 50;
/** Any text is somewhat close to any other. */
const CLOSE_ENOUGH = 0.3;

/** A title's words are indexed a second time, under this mark. */
const inTitle = (stem: string) => `tt0${stem}`;

/**
 * The passages that match best, whatever the accents and word endings, and with the encoder by meaning too. Drafts are
 * never found. Never call it inside a transaction.
 */
export async function searchKnowledge(
  store: Store,
  query: string,
  most: number,
  mailboxIds: string[] | null,
): Promise<FoundPassage[]> {
  const words = [...new Map(stemsByWord(query).map((stems) => [stems[0], stems])).values()].slice(0, MOST_WORDS);
  const [{ total } = { total: 0 }] = await countPassages(store);
  const sought = words.flatMap((forms) => [
    { forms, weight: 1 },
    { forms: forms.map(inTitle), weight: TITLE_WEIGHT },
  ]);
  const closeness = total > 0 && query.trim() ? await closenessTo(store, query) : undefined;
  const except = await withheldFrom(store, mailboxIds);
  const byWords = await bestMatches(store, "passages", sought, { most: closeness ? CANDIDATES : most, total, except });
  for (const id of except) closeness?.delete(id);
  const allRare = words.length * Math.log(1 + total);
  const ids = (closeness ? ranked(closeness, byWords, allRare) : [...byWords.keys()]).slice(0, most);
  const found = await passagesById(store, { ids: JSON.stringify(ids) });
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/**
 * A few shared words only tip the balance, but a passage that has all of a query's rare words, such as a product's code,
 * wins whatever it means. `allRare` is the score by words of such a passage.
 */
function ranked(closeness: Map<string, number>, byWords: Map<string, number>, allRare: number): string[] {
  const scores = new Map<string, number>();
  for (const [id, close] of closeness) if (close >= CLOSE_ENOUGH) scores.set(id, close);
  for (const [id, score] of byWords) {
    const share = score / allRare;
    scores.set(id, (closeness.get(id) ?? CLOSE_ENOUGH) + 0.2 * share + 0.5 * share ** 3);
  }
  return [...scores].sort(([, one], [, other]) => other - one).map(([id]) => id);
}

/** The passages of documents that serve none of the mailboxes. */
async function withheldFrom({ db }: Store, mailboxIds: string[] | null): Promise<string[]> {
  const serving = servingAny(knowledgeDocuments.mailboxIds, mailboxIds);
  if (!serving) return [];
  const others = db.select({ id: knowledgeDocuments.id }).from(knowledgeDocuments).where(not(serving));
  const passages = await db
    .select({ id: knowledgePassages.id })
    .from(knowledgePassages)
    .where(inArray(knowledgePassages.documentId, others));
  return passages.map(({ id }) => id);
}

/** A hyphen at a line's end may split a word or join two, and only a dictionary could tell, so both readings count. */
function withSplitWords(text: string): string {
  const split = text.match(/(?<!\p{L})\p{L}+[-‐‑]\n+\p{L}+/gu) ?? [];
  return [text, ...split.map((word) => word.replace(/\P{L}/gu, ""))].join(" ");
}

/** Replaces a document's passages. Call it in the transaction that changes the document. */
export async function indexDocument(store: Store, document: Passage & { id: string }): Promise<void> {
  const keyOf = ({ title, text }: Passage) => `${title}\n${text}`;
  const before = new Map((await unindexDocument(store, document.id)).map((passage) => [keyOf(passage), passage]));
  const passages = passagesOf(document).map((passage) => {
    const { encoder = null, vectors = null } = before.get(keyOf(passage)) ?? {};
    return { ...passage, id: newId(), documentId: document.id, encoder, vectors };
  });
  await store.insertAll(knowledgePassages, passages);
  const entries = passages.map(({ id, title, text }) => {
    const titleStems = stemsByWord(title).flat();
    return {
      id,
      words: [...new Set([...titleStems, ...titleStems.map(inTitle), ...stemsByWord(withSplitWords(text)).flat()])],
    };
  });
  await addToIndex(store, "passages", entries);
}

/** Returns the passages that it had. */
export async function unindexDocument(store: Store, documentId: string) {
  const removed = await store.db
    .delete(knowledgePassages)
    .where(eq(knowledgePassages.documentId, documentId))
    .returning();
  await removeFromIndex(
    store,
    "passages",
    removed.map(({ id }) => id),
  );
  await store.publish(VECTORS);
  return removed;
}

/** For after a restore: backups leave the index out. */
export async function rebuildKnowledgeIndex(store: Store): Promise<void> {
  for (const { id } of await store.db.select({ id: knowledgeDocuments.id }).from(knowledgeDocuments)) {
    await store.transaction(async () => {
      const [document] = await store.db.select().from(knowledgeDocuments).where(eq(knowledgeDocuments.id, id));
      if (document) await indexDocument(store, document);
    }, KNOWLEDGE_LOCK);
  }
}

export const KNOWLEDGE_LOCK = "knowledge";

const countPassages = prepared((db) => db.select({ total: count() }).from(knowledgePassages));

const passagesById = prepared((db) =>
  db
    .select({
      id: knowledgePassages.id,
      documentId: knowledgePassages.documentId,
      title: knowledgePassages.title,
      text: knowledgePassages.text,
    })
    .from(knowledgePassages)
    .where(among(knowledgePassages.id, sql.placeholder("ids"))),
);
