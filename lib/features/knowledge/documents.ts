import { eq } from "drizzle-orm";
import { newId } from "#platform/base/id.ts";
import type { Shared } from "#platform/base/sharing.ts";
import { rowFinder } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { indexDocument, KNOWLEDGE_LOCK, unindexDocument } from "./indexing.ts";
import { knowledgeError } from "./problems.ts";
import { type KnowledgeDocument, knowledgeDocuments, knowledgeDrafts } from "./schema.ts";

export interface DocumentChange extends Shared {
  /** The document and the revision that was edited. Missing for a new one. */
  edits?: { id: string; revision: number } | undefined;
  title: string;
  text: string;
  fileName?: string;
}

/** Stores a document and makes it searchable at once. */
export function saveDocument(store: Store, { edits, mailboxIds, ...content }: DocumentChange, author: Author) {
  return changeKnowledge(store, async (): Promise<KnowledgeDocument> => {
    const current = edits && (await documentById(store, edits.id));
    if (current && current.revision !== edits.revision)
      throw knowledgeError("knowledge-changed", { name: current.title });
    const document = {
      id: newId(),
      fileName: null,
      ...current,
      ...content,
      mailboxIds: mailboxIds ?? current?.mailboxIds ?? null,
      revision: (current?.revision ?? 0) + 1,
      author,
      updatedAt: Date.now(),
      characters: content.text.length,
    };
    await store.db
      .insert(knowledgeDocuments)
      .values(document)
      .onConflictDoUpdate({ target: knowledgeDocuments.id, set: document });
    await indexDocument(store, document);
    return document;
  });
}

export function deleteDocument(store: Store, id: string): Promise<void> {
  return changeKnowledge(store, async () => {
    await documentById(store, id);
    await unindexDocument(store, id);
    await store.db.delete(knowledgeDrafts).where(eq(knowledgeDrafts.documentId, id));
    await store.db.delete(knowledgeDocuments).where(eq(knowledgeDocuments.id, id));
  });
}

export const documentById = rowFinder(knowledgeDocuments, "document");

export function changeKnowledge<Result>(store: Store, change: () => Promise<Result>): Promise<Result> {
  return store.transaction(async () => {
    await store.publish("progress", "knowledge");
    return change();
  }, KNOWLEDGE_LOCK);
}

/** A file's name without its extension. */
export function titleOfFile(name: string): string {
  return (
    name
      .replace(/\.\w+$/, "")
      .replaceAll("_", " ")
      .trim() || name
  );
}
