import { and, eq, ne } from "drizzle-orm";
import { assistantConnections } from "#features/assistants/schema.ts";
import { conflict } from "#platform/base/errors.ts";
import { rowFinder } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { ACCOUNTS, invite, withdrawLinksOf } from "./invitations.ts";
import { apiTokens, credentials, invitations, secondFactors, sessions, type User, users } from "./schema.ts";

export type Access = Pick<User, "role" | "mailboxIds">;

export const requireUser = rowFinder(users, "person");

/** Applies from the person's next request, to their tokens too. */
export function changeAccess(store: Store, id: string, access: Access): Promise<void> {
  return store.transaction(async () => {
    if (access.role !== "administrator") await endAdministration(store, id);
    await store.db.update(users).set(access).where(eq(users.id, id));
    await store.publish(ACCOUNTS);
  }, ACCOUNTS);
}

/** What they approved or wrote keeps their name. */
export function removeUser(store: Store, { id, email }: User): Promise<void> {
  return store.transaction(async () => {
    await endAdministration(store, id);
    await endAccess(store, id);
    for (const owned of [credentials, secondFactors]) await store.db.delete(owned).where(eq(owned.userId, id));
    await store.db.delete(invitations).where(eq(invitations.email, email));
    await store.db.delete(users).where(eq(users.id, id));
    await store.publish(ACCOUNTS);
  }, ACCOUNTS);
}

/** Ends all that opens an account without its password. */
export async function endAccess(store: Store, userId: string): Promise<void> {
  for (const keys of [sessions, apiTokens, assistantConnections])
    await store.db.delete(keys).where(eq(keys.userId, userId));
}

/** A link with which the person chooses a new password. The old one works until they do. */
export function startRecovery(store: Store, user: User, dropSecondFactor: boolean, invitedBy: string) {
  return store.transaction(async () => {
    if (dropSecondFactor) {
      await store.db.delete(secondFactors).where(eq(secondFactors.userId, user.id));
      await store.db.update(users).set({ twoFactorEnabled: false }).where(eq(users.id, user.id));
    }
    return invite(store, { purpose: "recover", email: user.email, role: "viewer", mailboxIds: [], invitedBy });
  }, ACCOUNTS);
}

async function endAdministration(store: Store, id: string) {
  if ((await requireUser(store, id)).role !== "administrator") return;
  await requireOtherAdministrator(store, id);
  await withdrawLinksOf(store, id);
}

async function requireOtherAdministrator(store: Store, id: string) {
  const [other] = await store.db
    .select({ id: users.id })
    .from(users)
    .where(and(eq(users.role, "administrator"), ne(users.id, id)))
    .limit(1);
  if (other) return;
  throw conflict("last-administrator", "This is the only administrator.", "Make somebody else an administrator first.");
}
