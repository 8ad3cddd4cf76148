import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { type Actor, SCOPES } from "#core/operations/actor.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { signatureOf } from "#core/outbox/draft-by-hand.ts";
import { forbidden, notFound } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { DAY } from "#platform/base/time.ts";
import { personName } from "../join.ts";
import { apiTokens, credentials, users } from "../schema.ts";
import { hashOf, newSecret } from "../secrets.ts";
import { requireUser } from "../team.ts";
import { requireRights } from "./rights.ts";

export const myAccount = defineOperation({
  summary: "Shows the signed-in person's account and API tokens.",
  scope: "account",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const { id, name, email, role, mailboxIds, twoFactorEnabled } = await requireUser(store, personOf(actor));
    const passwords = await store.db
      .select({ id: credentials.id })
      .from(credentials)
      .where(and(eq(credentials.userId, id), eq(credentials.providerId, "credential")));
    const tokens = await store.db.select().from(apiTokens).where(eq(apiTokens.userId, id)).orderBy(desc(apiTokens.id));
    return {
      id,
      name,
      email,
      role,
      mailboxIds,
      twoFactor: twoFactorEnabled === true,
      hasPassword: passwords.length > 0,
      tokens: tokens.map(({ hash: _hash, ...shown }) => shown),
    };
  },
});

export const renameMe = defineOperation({
  title: "Name changed",
  summary: "Changes the signed-in person's name.",
  scope: "account",
  input: z.object({ name: personName }),
  audit: ({ name }) => ({ name }),
  async run({ name }, { store, actor }) {
    await store.db
      .update(users)
      .set({ name })
      .where(eq(users.id, personOf(actor)));
    return { name };
  },
});

export const getSignature = defineOperation({
  summary: "Your own signature. Empty means that your mail has the mailbox's.",
  scope: "read",
  route: "GET /signature",
  input: z.object({}),
  run: async (_, { store, actor }) => ({ signature: (await signatureOf(store, actor.userId)) ?? "" }),
});

export const setSignature = defineOperation({
  title: "Signature changed",
  summary: "Sets your own signature, for the mail that you begin from now on. Drafts keep the one that they show.",
  scope: "approve",
  route: "PUT /signature",
  input: z.object({ signature: z.string().trim().max(2000) }),
  audit: () => ({}),
  async run({ signature }, { store, actor }) {
    await store.db
      .update(users)
      .set({ signature: signature || null })
      .where(eq(users.id, personOf(actor)));
    await store.publish("settings", "signature");
    return { signature };
  },
});

export const createApiToken = defineOperation({
  title: "API token made",
  summary: "Makes an API token. The answer holds its secret, which is not stored and cannot be shown again.",
  scope: "account",
  input: z.object({
    name: z.string().trim().min(1).max(60),
    scopes: z.array(z.enum(SCOPES).exclude(["account"])).min(1),
    days: z.int().min(1).max(3650).nullable().default(90).describe("How long it lasts. Null means until revoked."),
  }),
  audit: ({ name, scopes }) => ({ name, scopes }),
  async run({ name, scopes, days }, { store, actor }) {
    requireRights(actor, scopes);
    const secret = `sortroom_${newSecret()}`;
    const now = Date.now();
    const token = {
      id: newId(),
      name,
      scopes: [...new Set(scopes)],
      createdAt: now,
      expiresAt: days && now + days * DAY,
    };
    await store.db.insert(apiTokens).values({ ...token, userId: personOf(actor), hash: hashOf(secret) });
    return { ...token, secret };
  },
});

export const revokeApiToken = defineOperation({
  title: "API token revoked",
  summary: "Revokes one of the signed-in person's API tokens. It stops working at once.",
  scope: "account",
  input: z.object({ id: z.string().max(100) }),
  async run({ id }, { store, actor }) {
    const own = and(eq(apiTokens.id, id), eq(apiTokens.userId, personOf(actor)));
    const [revoked] = await store.db.delete(apiTokens).where(own).returning();
    if (!revoked) throw notFound("token");
    await recordInAudit(store, actor, "revokeApiToken", { name: revoked.name });
    return { id };
  },
});

function personOf({ userId }: Actor): string {
  if (userId) return userId;
  throw forbidden(
    "no-account",
    "SORTROOM_API_TOKEN belongs to nobody's account.",
    "Sign in with a browser to do this.",
  );
}
