import { count, eq, inArray, not, sql } from "drizzle-orm";
import { newId } from "#platform/base/id.ts";
import { among, prepared } from "#platform/db/query.ts";
import { addToIndex, bestMatches, removeFromIndex } from "#platform/db/search.ts";
import { servingAny } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { knowledgeDocuments, knowledgePassages } from "./schema.ts";
import { stemsByWord } from "./stems.ts";

export type FoundPassage = typeof knowledgePassages.$inferSelect;

/** Bounds the time that a pasted mail takes as a query. */
const MOST_WORDS = 16;
const TITLE_WEIGHT = 0.3;

/** A title's words are indexed a second time, under this mark. */
const inTitle = (stem: string) => `tt0${stem}`;

/** The passages that match best, whatever the accents and word endings. Drafts are never found. */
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
  const ids = await bestMatches(store, "passages", sought, {
    most,
    total,
    except: await withheldFrom(store, mailboxIds),
  });
  const found = await passagesById(store, { ids: JSON.stringify(ids) });
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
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
  await unindexDocument(store, document.id);
  const passages = passagesOf(document).map((passage) => ({ ...passage, id: newId(), documentId: document.id }));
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

export async function unindexDocument(store: Store, documentId: string): Promise<void> {
  const removed = await store.db
    .delete(knowledgePassages)
    .where(eq(knowledgePassages.documentId, documentId))
    .returning({ id: knowledgePassages.id });
  await removeFromIndex(
    store,
    "passages",
    removed.map(({ id }) => id),
  );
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
    .select()
    .from(knowledgePassages)
    .where(among(knowledgePassages.id, sql.placeholder("ids"))),
);
