import { integer, json, table, text } from "#platform/db/columns.ts";
import { sharedColumns } from "#platform/db/sharing.ts";

export const httpSecrets = table("http_secrets", {
  name: text().primaryKey(),
  /** With its port, unless that is the usual one. The secret goes nowhere else. */
  host: text().notNull(),
  /** `client` is an id and a password, which buy a token at `tokenPath`. */
  use: text().$type<"bearer" | "basic" | "header" | "signing" | "client">().notNull(),
  header: text(),
  tokenPath: text(),
  /** The shop whose orders it opens, if it was entered as a connection. */
  shop: json<{ vendor: string; url: string }>(),
  sealed: text().notNull(),
  updatedAt: integer().notNull(),
  ...sharedColumns(),
});

export type HttpSecret = typeof httpSecrets.$inferSelect;
