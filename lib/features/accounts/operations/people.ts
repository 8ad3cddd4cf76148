import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Actor, ROLE_SCOPES } from "#core/operations/actor.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { conflict, notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { ACCOUNTS, invite } from "../invitations.ts";
import { emailAddress, findUser } from "../join.ts";
import { invitations, users } from "../schema.ts";
import { type Access, changeAccess, removeUser, requireUser, startRecovery } from "../team.ts";
import { requireRights } from "./rights.ts";

const id = z.string().max(100);
const access = {
  role: z.enum(["viewer", "approver", "editor", "administrator"]),
  mailboxIds: z.array(id).nullable().describe("The mailboxes that they may see. Null means all, new ones too."),
};

export const listAccounts = defineOperation({
  summary: "Lists the people who have an account, the open invitations, and the mailboxes that they can be given.",
  scope: "admin",
  route: "GET /accounts",
  input: z.object({}),
  async run(_input, { store: { db } }) {
    const open = and(eq(invitations.purpose, "join"), gt(invitations.expiresAt, Date.now()));
    const { id, name, email, role, mailboxIds, twoFactorEnabled } = users;
    const invited = await db.select().from(invitations).where(open).orderBy(invitations.id);
    return {
      people: await db.select({ id, name, email, role, mailboxIds, twoFactorEnabled }).from(users).orderBy(id),
      invitations: invited.map(({ hash: _hash, purpose: _purpose, ...shown }) => shown),
      mailboxes: await db
        .select({ id: mailboxes.id, address: mailboxes.address })
        .from(mailboxes)
        .orderBy(mailboxes.id),
    };
  },
});

export const invitePerson = defineOperation({
  title: "Invitation made",
  summary: "Makes a one-time link with which a colleague creates their account. It sends no mail: pass the link on.",
  scope: "admin",
  route: "POST /invitations",
  input: z.object({ email: emailAddress, ...access }),
  async run({ email, ...wanted }, { store, actor }) {
    const { given, described } = await checkedAccess(store, actor, wanted);
    return store.transaction(async () => {
      if (await findUser(store, email)) {
        throw conflict(
          "account-exists",
          `${email} already has an account.`,
          "Change their access, or reset their password, in the list.",
          { values: { email }, field: "email" },
        );
      }
      await recordInAudit(store, actor, "invitePerson", { person: email, ...described });
      return invite(store, { purpose: "join", email, ...given, invitedBy: actor.userId ?? actor.id });
    }, ACCOUNTS);
  },
});

export const withdrawInvitation = defineOperation({
  title: "Invitation withdrawn",
  summary: "Withdraws an invitation. Its link stops working at once.",
  scope: "admin",
  route: "DELETE /invitations/:id",
  input: z.object({ id }),
  async run({ id }, { store, actor }) {
    const [withdrawn] = await store.db.delete(invitations).where(eq(invitations.id, id)).returning();
    if (!withdrawn) throw notFound("invitation");
    await store.publish(ACCOUNTS);
    await recordInAudit(store, actor, "withdrawInvitation", { person: withdrawn.email });
    return { id };
  },
});

export const setAccess = defineOperation({
  title: "Access changed",
  summary: "Sets a person's role and mailboxes. It applies at once, to their tokens and assistants too.",
  scope: "admin",
  route: "PUT /accounts/:id/access",
  input: z.object({ id, ...access }),
  async run({ id, ...wanted }, { store, actor }) {
    const user = await requireUser(store, id);
    const { given, described } = await checkedAccess(store, actor, wanted);
    await changeAccess(store, id, given);
    await recordInAudit(store, actor, "setAccess", { person: user.email, ...described });
    return { id, ...given };
  },
});

export const removeAccount = defineOperation({
  title: "Account removed",
  summary:
    "Removes a person's account, and ends their sessions, tokens and links. The last administrator cannot be removed.",
  scope: "admin",
  route: "DELETE /accounts/:id",
  input: z.object({ id }),
  async run({ id }, { store, actor }) {
    const user = await requireUser(store, id);
    await removeUser(store, user);
    await recordInAudit(store, actor, "removeAccount", { person: user.email });
    return { id };
  },
});

export const recoverAccount = defineOperation({
  title: "Password link made",
  summary: "Makes a one-time link with which a person chooses a new password, and can switch off their second factor.",
  scope: "admin",
  input: z.object({ id, twoFactor: z.boolean().default(false) }),
  async run({ id, twoFactor }, { store, actor }) {
    const user = await requireUser(store, id);
    requireRights(actor, ROLE_SCOPES[user.role]);
    const recovery = await startRecovery(store, user, twoFactor, actor.userId ?? actor.id);
    await recordInAudit(store, actor, "recoverAccount", { person: user.email, twoFactor });
    return recovery;
  },
});

async function checkedAccess(store: Store, actor: Actor, { role, mailboxIds }: Access) {
  requireRights(actor, ROLE_SCOPES[role]);
  // An administrator manages the mailboxes, so none can be kept from them.
  if (role === "administrator" || !mailboxIds) {
    return { given: { role, mailboxIds: null }, described: { role, mailboxes: "all" } };
  }
  const chosen = (await store.db.select().from(mailboxes)).filter(({ id }) => mailboxIds.includes(id));
  if (chosen.length < new Set(mailboxIds).size) throw notFound("mailbox");
  return {
    given: { role, mailboxIds: chosen.map(({ id }) => id) },
    described: { role, mailboxes: chosen.map(({ address }) => address) },
  };
}
