import { integer, json, table, text } from "#platform/db/columns.ts";
import { sharedColumns } from "#platform/db/sharing.ts";

export const httpSecrets = table("http_secrets", {
  name: text().primaryKey(),
  /** With its port, unless that is the usual one. The secret goes nowhere else. */
  host: text().notNull(),
  use: text().$type<"bearer" | "basic" | "header" | "signing">().notNull(),
  header: text(),
  /** With it, the secret is a client's id and password, and the header carries the token that they get here. */
  tokenPath: text(),
  /** The shop whose orders it opens, if it was entered as a connection. */
  shop: json<{ vendor: string; url: string }>(),
  sealed: text().notNull(),
  updatedAt: integer().notNull(),
  ...sharedColumns(),
});

export type HttpSecret = typeof httpSecrets.$inferSelect;
