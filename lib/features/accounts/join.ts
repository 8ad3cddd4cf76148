import { and, eq, gt, or } from "drizzle-orm";
import { z } from "zod";
import { invalid } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import { authFor } from "./auth.ts";
import { ACCOUNTS, invite, openInvitation } from "./invitations.ts";
import { PASSWORD_LENGTH } from "./passwords.ts";
import { credentials, type Invitation, invitations, type User, users } from "./schema.ts";
import { endAccess } from "./team.ts";

export const emailAddress = z.string().trim().toLowerCase().pipe(z.email().max(254));
export const personName = z.string().trim().min(1).max(100);

export const joining = z.object({
  token: z.string(),
  name: personName.optional(),
  email: emailAddress.optional(),
  password: z.string().min(PASSWORD_LENGTH.least).max(PASSWORD_LENGTH.most),
});

/** Uses up a one-time link: makes the account, or gives an existing one a new password. */
export async function join(store: Store, form: z.output<typeof joining>): Promise<{ user: User; purpose: string }> {
  await openInvitation(store, form.token);
  const password = await (await (await authFor(store)).$context).password.hash(form.password);
  return store.transaction(async () => {
    // Read again under the lock, so that two people cannot use one link.
    const invitation = await openInvitation(store, form.token);
    const user = await admit(store, invitation, form);
    await setPassword(store, user.id, password);
    return { user, purpose: invitation.purpose };
  }, ACCOUNTS);
}

/** For an address that the identity provider has vouched for, an open invitation needs no link. */
export function admitIfInvited(store: Store, email: string, name: string | undefined): Promise<void> {
  return store.transaction(async () => {
    const [invitation] = await store.db
      .select()
      .from(invitations)
      .where(and(eq(invitations.email, email), eq(invitations.purpose, "join"), gt(invitations.expiresAt, Date.now())));
    if (invitation) await admit(store, invitation, { name: personName.safeParse(name).data ?? email });
  }, ACCOUNTS);
}

/** A link that makes the first administrator, for as long as nobody has an account. */
export function inviteFirstAdministrator(store: Store): Promise<string | undefined> {
  return store.transaction(async () => {
    if (await hasUsers(store)) return undefined;
    const first = { purpose: "first", email: null, role: "administrator", mailboxIds: null } as const;
    return (await invite(store, { ...first, invitedBy: "command-line" })).link;
  }, ACCOUNTS);
}

export async function hasUsers(store: Store): Promise<boolean> {
  return (await store.db.select({ id: users.id }).from(users).limit(1)).length > 0;
}

export async function findUser(store: Store, email: string): Promise<User | undefined> {
  return (await store.db.select().from(users).where(eq(users.email, email)))[0];
}

async function admit(store: Store, invitation: Invitation, form: { name?: string; email?: string }): Promise<User> {
  await store.db.delete(invitations).where(or(eq(invitations.id, invitation.id), eq(invitations.purpose, "first")));
  await store.publish(ACCOUNTS);
  const email = invitation.email ?? form.email;
  const existing = email && invitation.purpose === "recover" && (await findUser(store, email));
  if (existing) return existing;
  if (!email || !form.name) {
    throw invalid("incomplete-account", "An account needs a name and a valid e-mail address.", "Fill in both.");
  }
  const now = new Date();
  const user: User = {
    id: newId(),
    name: form.name,
    email,
    // Whoever runs the installation has vouched for the address by handing out the link.
    emailVerified: true,
    image: null,
    signature: null,
    twoFactorEnabled: false,
    role: invitation.role,
    mailboxIds: invitation.mailboxIds,
    createdAt: now,
    updatedAt: now,
  };
  await store.db.insert(users).values(user);
  return user;
}

async function setPassword(store: Store, userId: string, password: string) {
  const now = new Date();
  const kind = { userId, providerId: "credential", accountId: userId };
  // Somebody else may have had the old password, and made keys with it.
  await endAccess(store, userId);
  await store.db
    .delete(credentials)
    .where(and(eq(credentials.userId, userId), eq(credentials.providerId, kind.providerId)));
  await store.db.insert(credentials).values({ ...kind, id: newId(), password, createdAt: now, updatedAt: now });
}
