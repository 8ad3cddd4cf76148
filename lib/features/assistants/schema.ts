import { drafts } from "#core/outbox/schema.ts";
import { flows } from "#core/runs/schema.ts";
import type { Conflict } from "#engine/flow/merge.ts";
import { belongsTo, boolean, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";

/** Clients that registered themselves. One that is known by a metadata document has no row. */
export const assistantClients = table(
  "assistant_clients",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    redirectUris: json<string[]>().notNull(),
    secretHash: text(),
    /** A hash of the address that it registered from, for the rate limit. */
    caller: text().notNull(),
    /** Whether anybody has consented to it. The others are forgotten. */
    trusted: boolean().notNull(),
    createdAt: integer().notNull(),
  },
  (client) => [index("assistant_clients_created").on(client.createdAt)],
);

export interface ToolCall {
  at: number;
  tool: string;
  /** The code of the refusal, if there was one. */
  failure: string | null;
}

/** One consent. Every token hangs on its row, so deleting that stops them all. */
export const assistantConnections = table("assistant_connections", {
  id: text().primaryKey(),
  userId: text().notNull(),
  clientId: text().notNull(),
  clientName: text().notNull(),
  redirectUri: text().notNull(),
  /** The audience of its tokens. */
  resource: text().notNull(),
  /** PKCE, by S256. */
  challenge: text().notNull(),
  scopes: json<string[]>().notNull(),
  mailboxIds: json<string[]>().notNull(),
  createdAt: integer().notNull(),
  expiresAt: integer().notNull(),
  calls: integer().notNull(),
  /** Newest first. They hold no arguments. */
  recentCalls: json<ToolCall[]>().notNull(),
});

export type Connection = typeof assistantConnections.$inferSelect;

export const assistantTokens = table(
  "assistant_tokens",
  {
    hash: text().primaryKey(),
    connectionId: text().notNull(),
    kind: text().$type<"code" | "access" | "refresh">().notNull(),
    scopes: json<string[]>().notNull(),
    expiresAt: integer().notNull(),
    /** A code or refresh token is kept after its one use, so that a second use is noticed. */
    used: boolean().notNull(),
    firstUsedAt: integer(),
  },
  (token) => [index("assistant_tokens_expiry").on(token.expiresAt)],
);

/** What assistants have saved, so that a repeated request saves nothing more, and approvals can be counted. */
export const assistantSaves = table(
  "assistant_saves",
  {
    /** A hash of the author and the request. */
    key: text().primaryKey(),
    authorId: text().notNull(),
    draftId: belongsTo(() => drafts),
    flowId: belongsTo(() => flows),
    conflicts: json<Conflict[]>(),
  },
  (save) => [index("assistant_saves_author").on(save.authorId), index("assistant_saves_draft").on(save.draftId)],
);

/** The model calls that each person's assistants have caused in a day, counted from 1970 in UTC. */
export const assistantModelCalls = table(
  "assistant_model_calls",
  { userId: text().notNull(), day: integer().notNull(), calls: integer().notNull() },
  (row) => [primaryKey({ columns: [row.userId, row.day] })],
);
