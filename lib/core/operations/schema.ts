import { boolean, json, stamps, table, text } from "#platform/db/columns.ts";
import type { Role } from "./actor.ts";

/** The team. Better Auth fixes the names of its fields. */
export const users = table("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  twoFactorEnabled: boolean().default(false),
  role: text().$type<Role>().notNull().default("viewer"),
  /** Null means every mailbox. */
  mailboxIds: json<string[]>(),
  /** Signs the mail that they begin, in place of the mailbox's signature. */
  signature: text(),
  ...stamps(),
});

export type User = typeof users.$inferSelect;
