import { and, eq, gt, isNull, lt, or } from "drizzle-orm";
import { missing } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { type Invitation, invitations } from "./schema.ts";
import { hashOf, newSecret } from "./secrets.ts";

/** The lock that every change to the team takes, and the topic on which it is published. */
export const ACCOUNTS = "accounts";

const LIFETIME = { first: 7 * DAY, join: 7 * DAY, recover: HOUR };

/** Makes a one-time link. An earlier link for the same address stops working. */
export async function invite(store: Store, terms: Omit<Invitation, "id" | "hash" | "expiresAt">) {
  const secret = newSecret();
  const now = Date.now();
  const invitation = { ...terms, id: newId(), hash: hashOf(secret), expiresAt: now + LIFETIME[terms.purpose] };
  await store.transaction(async () => {
    const replaced = terms.email ? eq(invitations.email, terms.email) : undefined;
    await store.db.delete(invitations).where(or(replaced, lt(invitations.expiresAt, now)));
    await store.db.insert(invitations).values(invitation);
    await store.publish(ACCOUNTS);
  });
  return { id: invitation.id, link: `${store.config.url}/welcome?token=${secret}`, expiresAt: invitation.expiresAt };
}

/** Whoever made a link may have kept it, so it must not outlive their right to make one. */
export async function withdrawLinksOf(store: Store, userId: string): Promise<void> {
  await store.db.delete(invitations).where(or(eq(invitations.invitedBy, userId), isNull(invitations.invitedBy)));
}

export async function findInvitation(store: Store, secret: string): Promise<Invitation | undefined> {
  const [invitation] = await store.db
    .select()
    .from(invitations)
    .where(and(eq(invitations.hash, hashOf(secret)), gt(invitations.expiresAt, Date.now())));
  return invitation;
}

export async function openInvitation(store: Store, secret: string): Promise<Invitation> {
  const invitation = await findInvitation(store, secret);
  if (invitation) return invitation;
  throw missing(
    "bad-link",
    "This link has been used, has expired or is incomplete.",
    "Sign in if you have an account. Otherwise ask an administrator for a new link.",
  );
}
