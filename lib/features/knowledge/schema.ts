import { bytes, index, integer, json, table, text } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";
import { sharedColumns } from "#platform/db/sharing.ts";

/** What the agent may cite to anyone who writes to its mailboxes. An upload is kept as its text. */
export const knowledgeDocuments = table(
  "knowledge_documents",
  {
    id: text().primaryKey(),
    title: text().notNull(),
    /** Null for a typed note. */
    fileName: text(),
    revision: integer().notNull(),
    author: json<Author>().notNull(),
    updatedAt: integer().notNull(),
    characters: integer().notNull(),
    text: text().notNull(),
    ...sharedColumns(),
  },
  // Each search asks whom the documents serve, and must not read their texts for that.
  (document) => [index("knowledge_documents_mailboxes").on(document.mailboxIds, document.id)],
);

export type KnowledgeDocument = typeof knowledgeDocuments.$inferSelect;

export const knowledgePassages = table(
  "knowledge_passages",
  {
    id: text().primaryKey(),
    documentId: text().notNull(),
    /** The document's title and the headings above the passage. */
    title: text().notNull(),
    text: text().notNull(),
    /** The name of the encoder that made `vectors`, one for each part of the passage. */
    encoder: text(),
    vectors: bytes(),
  },
  (passage) => [
    index("knowledge_passages_document").on(passage.documentId),
    index("knowledge_passages_encoder").on(passage.encoder, passage.id),
  ],
);

/** What assistants propose. A row never changes, so accepting it by id accepts what was seen. */
export const knowledgeDrafts = table("knowledge_drafts", {
  id: text().primaryKey(),
  /** Null for a new note. */
  documentId: text(),
  title: text().notNull(),
  author: json<Author>().notNull(),
  createdAt: integer().notNull(),
  text: text().notNull(),
  /** The document as the assistant saw it. */
  base: json<{ title: string; text: string }>(),
  ...sharedColumns(),
});

export type KnowledgeDraft = typeof knowledgeDrafts.$inferSelect;
