import { createHmac } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { parse } from "hono/utils/cookie";
import { type Actor, ROLE_SCOPES } from "#core/operations/actor.ts";
import { prepared } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { sessions, type User, users } from "./schema.ts";
import { sameSecret } from "./secrets.ts";

/**
 * Reads the session that Better Auth made. It costs one indexed query, and the library,
 * which is large, stays unloaded until somebody signs in.
 */
export async function userOfSession(store: Store, cookies: string | null | undefined): Promise<User | null> {
  const { name, secret } = sessionCookie(store);
  const [token, signature] = parse(cookies ?? "", name)[name]?.split(".") ?? [];
  if (!token || !signature) return null;
  if (!sameSecret(signature, createHmac("sha256", secret).update(token).digest("base64"))) return null;
  const [row] = await findSession(store, { token });
  return row && row.expiresAt.getTime() > Date.now() ? row.user : null;
}

export function actorOfUser({ id, name, role, mailboxIds }: User): Actor {
  return { kind: "person", id, name, userId: id, scopes: ROLE_SCOPES[role], mailboxIds };
}

export const sessionCookie = perStore((store) => {
  const secure = store.config.url.startsWith("https:");
  // Browsers share cookies between ports, so two installations on one machine need different names.
  const prefix = `sortroom-${store.vault.keyFor("cookie name").toString("hex", 0, 3)}`;
  return {
    secure,
    prefix,
    name: `${secure ? "__Secure-" : ""}${prefix}.session_token`,
    secret: store.vault.keyFor("sessions").toString("base64url"),
  };
});

const findSession = prepared((db) =>
  db
    .select({ user: users, expiresAt: sessions.expiresAt })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(eq(sessions.token, sql.placeholder("token"))),
);
