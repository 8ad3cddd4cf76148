import type { Problem } from "#platform/base/errors.ts";
import { integer, json, real, table, text } from "#platform/db/columns.ts";

/** The latest import of each mailbox's history. */
export const historyImports = table("history_imports", {
  mailboxId: text().primaryKey(),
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
