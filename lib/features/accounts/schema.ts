import type { Role } from "#core/operations/actor.ts";
import { boolean, date, index, integer, json, stamps, table, text } from "#platform/db/columns.ts";

// These first tables are Better Auth's, which fixes their field names.
export { type User, users } from "#core/operations/schema.ts";

export const sessions = table(
  "sessions",
  {
    id: text().primaryKey(),
    userId: text().notNull(),
    token: text().notNull().unique(),
    expiresAt: date().notNull(),
    ipAddress: text(),
    userAgent: text(),
    ...stamps(),
  },
  (session) => [index("sessions_user").on(session.userId)],
);

/** A way to sign in: a password, or an account at the identity provider. */
export const credentials = table(
  "credentials",
  {
    id: text().primaryKey(),
    userId: text().notNull(),
    providerId: text().notNull(),
    accountId: text().notNull(),
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: date(),
    refreshTokenExpiresAt: date(),
    scope: text(),
    ...stamps(),
  },
  (credential) => [index("credentials_user").on(credential.userId)],
);

export const verifications = table(
  "verifications",
  {
    id: text().primaryKey(),
    identifier: text().notNull(),
    value: text().notNull(),
    expiresAt: date().notNull(),
    ...stamps(),
  },
  (verification) => [index("verifications_identifier").on(verification.identifier)],
);

export const secondFactors = table("second_factors", {
  id: text().primaryKey(),
  userId: text().notNull(),
  secret: text().notNull(),
  backupCodes: text().notNull(),
  verified: boolean().default(true),
  failedVerificationCount: integer().default(0),
  lockedUntil: date(),
});

/** One-time links. Only a hash of each link's secret is kept. */
export const invitations = table("invitations", {
  id: text().primaryKey(),
  hash: text().notNull().unique(),
  purpose: text().$type<"first" | "join" | "recover">().notNull(),
  /** Null for the first administrator, who chooses it. */
  email: text(),
  role: text().$type<Role>().notNull(),
  mailboxIds: json<string[]>(),
  /** The account that made it, or else what did. Null is unknown, so it may be any administrator's. */
  invitedBy: text(),
  expiresAt: integer().notNull(),
});

export type Invitation = typeof invitations.$inferSelect;

export const apiTokens = table("api_tokens", {
  id: text().primaryKey(),
  hash: text().notNull().unique(),
  userId: text().notNull(),
  name: text().notNull(),
  scopes: json<string[]>().notNull(),
  createdAt: integer().notNull(),
  expiresAt: integer(),
  lastUsedAt: integer(),
});

/** Recent tries at signing in, counted here so that every process holds the same limits. */
export const signInAttempts = table("sign_in_attempts", {
  key: text().primaryKey(),
  count: integer().notNull(),
  expiresAt: integer().notNull(),
});
