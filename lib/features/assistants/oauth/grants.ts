import { eq, lte } from "drizzle-orm";
import { recordInAudit } from "#core/operations/audit.ts";
import { ACCOUNTS } from "#features/accounts/invitations.ts";
import { hashOf, newSecret, sameSecret } from "#features/accounts/secrets.ts";
import { newId } from "#platform/base/id.ts";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { assistantClients, assistantConnections, assistantTokens, type Connection } from "../schema.ts";
import type { AuthorizationRequest } from "./authorize.ts";
import { actorOfConnection, CONNECTIONS, endConnection, findToken } from "./connections.ts";
import { OAuthRefusal, requireOurResource, resourceOf } from "./protocol.ts";

// Not @better-auth/oauth-provider: 1.7.30 refuses one of two refreshes at once, ends a person's other connections
// when one token is reused, and renews the 30 days with each refresh. scripts/oauth-library.ts shows all three.

const LIFETIME = { code: 5 * MINUTE, access: 10 * MINUTE, connection: 30 * DAY };

/** Clients refresh twice at once, or from two windows, and an answer can be lost on its way. */
const REFRESH_GRACE = 5 * MINUTE;

type Consent = Pick<Connection, "userId" | "scopes" | "mailboxIds">;

/** Records a consent and returns its code. Until the client redeems that, the connection lasts only as long. */
export function grant(store: Store, request: AuthorizationRequest, consent: Consent): Promise<string> {
  const { client, redirectUri, challenge } = request;
  const now = Date.now();
  const connection: Connection = {
    ...consent,
    id: newId(),
    clientId: client.id,
    clientName: client.name,
    redirectUri,
    resource: resourceOf(store),
    challenge,
    createdAt: now,
    expiresAt: now + LIFETIME.code,
    calls: 0,
    recentCalls: [],
  };
  return store.transaction(async () => {
    await store.db.delete(assistantConnections).where(lte(assistantConnections.expiresAt, now));
    await store.db.insert(assistantConnections).values(connection);
    await store.db.update(assistantClients).set({ trusted: true }).where(eq(assistantClients.id, client.id));
    return issue(store, connection, "code", connection.expiresAt);
  }, CONNECTIONS);
}

/** The token endpoint. A code works once, and a refresh token only for a short while after its first use. */
export async function redeem(store: Store, clientId: string, form: URLSearchParams) {
  const type = required(form, "grant_type");
  if (type !== "authorization_code" && type !== "refresh_token")
    throw new OAuthRefusal("unsupported_grant_type", "Use authorization_code or refresh_token.");
  requireOurResource(store, form);
  const kind = type === "refresh_token" ? "refresh" : "code";
  const secret = required(form, kind === "code" ? "code" : "refresh_token");
  const tokens = await store.transaction(async () => {
    const found = await findToken(store, secret);
    if (found?.token.kind !== kind || found.connection.clientId !== clientId) return undefined;
    const { token, connection, user } = found;
    if (kind === "code") requireSameClient(connection, form);
    const inGrace = kind === "refresh" && Date.now() < (token.firstUsedAt ?? 0) + REFRESH_GRACE;
    if (token.used && !inGrace) {
      // Two parties hold it, and nobody can tell which is the thief.
      await endConnection(store, connection.id);
      await recordInAudit(store, actorOfConnection(connection, user), "assistantTokenReused");
      return undefined;
    }
    const scopes = kind === "refresh" ? narrowed(connection.scopes, form.get("scope")) : connection.scopes;
    const use = { used: true, firstUsedAt: token.firstUsedAt ?? Date.now() };
    await store.db.update(assistantTokens).set(use).where(eq(assistantTokens.hash, token.hash));
    return issuePair(store, connection, scopes);
  }, CONNECTIONS);
  if (tokens) return tokens;
  throw new OAuthRefusal("invalid_grant", "It is unknown, expired, revoked or already used. Authorize again.");
}

/** RFC 7009. Either token ends the whole connection, and an unknown one is no error. */
export async function revoke(store: Store, clientId: string, form: URLSearchParams): Promise<void> {
  const found = await findToken(store, required(form, "token"));
  if (found?.connection.clientId !== clientId) return;
  await endConnection(store, found.connection.id);
  await recordInAudit(store, actorOfConnection(found.connection, found.user), "disconnectAssistant");
}

function requireSameClient({ challenge, redirectUri }: Connection, form: URLSearchParams): void {
  if (!sameSecret(hashOf(required(form, "code_verifier")), challenge))
    throw new OAuthRefusal("invalid_grant", "The code_verifier does not match the code_challenge.");
  if ((form.get("redirect_uri") ?? redirectUri) !== redirectUri)
    throw new OAuthRefusal("invalid_grant", "The redirect_uri is not the one that was authorized.");
}

/** Some clients repeat the scopes that they first asked for, so more than was granted is cut, and not refused. */
function narrowed(granted: string[], asked: string | null): string[] {
  const scopes = asked ? granted.filter((scope) => asked.split(" ").includes(scope)) : granted;
  if (scopes.length === 0) throw new OAuthRefusal("invalid_scope", `The consent covers only: ${granted.join(" ")}.`);
  return granted.filter((scope) => scope === "read" || scopes.includes(scope));
}

async function issuePair(store: Store, connection: Connection, scopes: string[]) {
  const now = Date.now();
  const expiresAt = connection.createdAt + LIFETIME.connection;
  const accessLasts = Math.min(LIFETIME.access, expiresAt - now);
  await store.db.delete(assistantTokens).where(lte(assistantTokens.expiresAt, now));
  await store.db.update(assistantConnections).set({ expiresAt }).where(eq(assistantConnections.id, connection.id));
  await store.publish(ACCOUNTS);
  return {
    token_type: "Bearer",
    access_token: await issue(store, { ...connection, scopes }, "access", now + accessLasts),
    expires_in: Math.floor(accessLasts / SECOND),
    refresh_token: await issue(store, connection, "refresh", expiresAt),
    scope: scopes.join(" "),
  };
}

async function issue(store: Store, { id, scopes }: Connection, kind: "code" | "access" | "refresh", expiresAt: number) {
  const secret = newSecret();
  await store.insertAll(assistantTokens, [
    { hash: hashOf(secret), connectionId: id, kind, scopes, expiresAt, used: false },
  ]);
  return secret;
}

function required(form: URLSearchParams, name: string): string {
  const value = form.get(name);
  if (!value) throw new OAuthRefusal("invalid_request", `The form has no ${name}.`);
  return value;
}
