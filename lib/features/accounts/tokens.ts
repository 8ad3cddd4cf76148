import { eq, sql } from "drizzle-orm";
import { type Actor, SCOPES } from "#core/operations/actor.ts";
import { MINUTE } from "#platform/base/time.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { apiTokens, users } from "./schema.ts";
import { hashOf, sameSecret } from "./secrets.ts";
import { actorOfUser } from "./sessions.ts";

const ENVIRONMENT_ACTOR: Actor = {
  kind: "token",
  id: "environment",
  name: "SORTROOM_API_TOKEN",
  userId: null,
  scopes: SCOPES,
  mailboxIds: null,
};

/** A token never has more than its owner has now: a smaller role or fewer mailboxes apply to it at once. */
export async function actorOfToken(store: Store, secret: string): Promise<Actor | null> {
  const fromEnvironment = store.config.env.SORTROOM_API_TOKEN?.trim();
  if (fromEnvironment && sameSecret(secret, fromEnvironment)) return ENVIRONMENT_ACTOR;
  const [row] = await findToken(store, { hash: hashOf(secret) });
  const now = Date.now();
  if (!row || (row.token.expiresAt ?? Infinity) <= now) return null;
  const { token, user } = row;
  if ((token.lastUsedAt ?? 0) < now - MINUTE) {
    await store.db.update(apiTokens).set({ lastUsedAt: now }).where(eq(apiTokens.id, token.id));
  }
  const owner = actorOfUser(user);
  return {
    ...owner,
    kind: "token",
    id: token.id,
    name: `${token.name} (${user.name})`,
    scopes: owner.scopes.filter((scope) => token.scopes.includes(scope)),
  };
}

const findToken = prepared((db) =>
  db
    .select({ token: apiTokens, user: users })
    .from(apiTokens)
    .innerJoin(users, eq(users.id, apiTokens.userId))
    .where(eq(apiTokens.hash, sql.placeholder("hash"))),
);
