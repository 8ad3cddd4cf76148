import { conversations } from "#core/conversations/schema.ts";
import { users } from "#core/operations/schema.ts";
import { belongsTo, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";

/** What colleagues tell each other in a thread. It is never sent, and never shown to a model. */
export const internalNotes = table(
  "internal_notes",
  {
    id: text().primaryKey(),
    mailboxId: text().notNull(),
    conversationId: belongsTo(() => conversations).notNull(),
    author: json<Author>().notNull(),
    createdAt: integer().notNull(),
    text: text().notNull(),
  },
  (note) => [index("internal_notes_conversation").on(note.conversationId)],
);

/** A note that names somebody, until they have dealt with it. */
export const mentions = table(
  "mentions",
  {
    userId: belongsTo(() => users).notNull(),
    noteId: belongsTo(() => internalNotes).notNull(),
  },
  (mention) => [primaryKey({ columns: [mention.userId, mention.noteId] }), index("mentions_note").on(mention.noteId)],
);

/** A list's filters and order, which a person keeps under a name. */
export const savedViews = table(
  "saved_views",
  {
    id: text().primaryKey(),
    userId: belongsTo(() => users).notNull(),
    name: text().notNull(),
    query: json<Record<string, string>>().notNull(),
  },
  (view) => [index("saved_views_user").on(view.userId)],
);

/** Who has which conversation open: a row for each browser tab, kept alive by the tab. */
export const presence = table(
  "presence",
  {
    userId: text().notNull(),
    tab: text().notNull(),
    conversationId: belongsTo(() => conversations).notNull(),
    expiresAt: integer().notNull(),
  },
  (row) => [primaryKey({ columns: [row.userId, row.tab] }), index("presence_conversation").on(row.conversationId)],
);

export const snippets = table("snippets", {
  id: text().primaryKey(),
  name: text().notNull(),
  text: text().notNull(),
  revision: integer().notNull().default(1),
});
