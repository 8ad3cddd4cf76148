import { eq, sql } from "drizzle-orm";
import { type Actor, ASSISTANT_SCOPES, type AssistantScope, sees } from "#core/operations/actor.ts";
import { ACCOUNTS } from "#features/accounts/invitations.ts";
import { type User, users } from "#features/accounts/schema.ts";
import { hashOf } from "#features/accounts/secrets.ts";
import { actorOfUser } from "#features/accounts/sessions.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { assistantConnections, assistantTokens, type Connection, type ToolCall } from "../schema.ts";
import { resourceOf } from "./protocol.ts";

/** The lock under which tokens are issued and withdrawn. */
export const CONNECTIONS = "assistant-connections";

const KEPT_CALLS = 20;

export interface Access {
  actor: Actor;
  /** What consenting again could add. */
  withheld: AssistantScope[];
}

/** Who bears an access token. Nothing is cached, so a disconnection or a smaller role applies to the next call. */
export async function accessOf(store: Store, secret: string): Promise<Access | undefined> {
  const found = await findToken(store, secret);
  if (found?.token.kind !== "access") return undefined;
  const { token, connection, user } = found;
  const actor = actorOfConnection({ ...connection, scopes: token.scopes }, user);
  return { actor, withheld: delegable(actorOfUser(user)).filter((scope) => !actor.scopes.includes(scope)) };
}

/** It has what was consented to, as far as the person still has it. */
export function actorOfConnection({ id, clientName, scopes, mailboxIds }: Connection, user: User): Actor {
  return {
    kind: "assistant",
    id,
    name: `${clientName} (${user.name})`,
    userId: user.id,
    scopes: delegable(actorOfUser(user)).filter((scope) => scopes.includes(scope)),
    mailboxIds: mailboxIds.filter((mailboxId) => sees(user, mailboxId)),
  };
}

/** The assistant that works in a person's open page, through WebMCP. */
export function browserAssistantOf(person: Actor): Actor {
  const name = `WebMCP (${person.name})`;
  return { ...person, kind: "assistant", id: `browser:${person.id}`, name, scopes: delegable(person) };
}

/** The scopes that this person can hand to an assistant. */
export function delegable(person: Actor): AssistantScope[] {
  return ASSISTANT_SCOPES.filter((scope) => person.scopes.includes(scope));
}

/** A code or token that has not expired, was issued for this address, and whose consent and person still exist. */
export async function findToken(store: Store, secret: string) {
  const [row] = await tokenByHash(store, { hash: hashOf(secret) });
  return row && row.token.expiresAt > Date.now() && row.connection.resource === resourceOf(store) ? row : undefined;
}

export function endConnection(store: Store, id: string): Promise<void> {
  return store.transaction(async () => {
    await store.db.delete(assistantConnections).where(eq(assistantConnections.id, id));
    await store.db.delete(assistantTokens).where(eq(assistantTokens.connectionId, id));
    await store.publish(ACCOUNTS);
  }, CONNECTIONS);
}

export function recordCall(store: Store, id: string, call: ToolCall): Promise<void> {
  const { calls, recentCalls } = assistantConnections;
  const ours = eq(assistantConnections.id, id);
  return store.transaction(async () => {
    const [row] = await store.db.select({ calls, recentCalls }).from(assistantConnections).where(ours);
    if (!row) return;
    const counted = { calls: row.calls + 1, recentCalls: [call, ...row.recentCalls].slice(0, KEPT_CALLS) };
    await store.db.update(assistantConnections).set(counted).where(ours);
  }, id);
}

const tokenByHash = prepared((db) =>
  db
    .select({ token: assistantTokens, connection: assistantConnections, user: users })
    .from(assistantTokens)
    .innerJoin(assistantConnections, eq(assistantConnections.id, assistantTokens.connectionId))
    .innerJoin(users, eq(users.id, assistantConnections.userId))
    .where(eq(assistantTokens.hash, sql.placeholder("hash"))),
);
