import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, integer, json, real, table, text } from "#platform/db/columns.ts";

/** The latest import of each mailbox's history. */
export const historyImports = table("history_imports", {
  mailboxId: belongsTo(() => mailboxes).primaryKey(),
  id: text().notNull(),
  status: text().$type<"running" | "done" | "failed">().notNull(),
  mails: integer().notNull(),
  /** Mails that were too large or could not be read. */
  skipped: integer().notNull(),
  /** From 0 to 1. */
  share: real().notNull(),
  problem: json<Problem>(),
  updatedAt: integer().notNull(),
});
