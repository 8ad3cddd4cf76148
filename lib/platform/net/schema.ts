import { integer, table, text } from "#platform/db/columns.ts";
import { sharedColumns } from "#platform/db/sharing.ts";

export const httpSecrets = table("http_secrets", {
  name: text().primaryKey(),
  /** With its port, unless that is the usual one. The secret goes nowhere else. */
  host: text().notNull(),
  use: text().$type<"bearer" | "basic" | "header" | "signing">().notNull(),
  header: text(),
  sealed: text().notNull(),
  updatedAt: integer().notNull(),
  ...sharedColumns(),
});
