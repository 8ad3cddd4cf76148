import { eq } from "drizzle-orm";
import { newId } from "#platform/base/id.ts";
import { addToIndex, removeFromIndex } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { VECTORS } from "./meaning.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { knowledgeDocuments, knowledgePassages } from "./schema.ts";
import { stemsByWord } from "./stems.ts";

export const KNOWLEDGE_LOCK = "knowledge";

/** A title's words are indexed a second time, under this mark. */
export const inTitle = (stem: string) => `tt0${stem}`;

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

/** A hyphen at a line's end may split a word or join two, and only a dictionary could tell, so both readings count. */
function withSplitWords(text: string): string {
  const split = text.match(/(?<!\p{L})\p{L}+[-‐‑]\n+\p{L}+/gu) ?? [];
  return [text, ...split.map((word) => word.replace(/\P{L}/gu, ""))].join(" ");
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
