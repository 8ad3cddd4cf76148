import { and, countDistinct, desc, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Actor } from "#core/operations/actor.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { byId, defineOperation } from "#core/operations/operation.ts";
import { drafts } from "#core/outbox/schema.ts";
import { users } from "#features/accounts/schema.ts";
import { notFound } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { actorOfConnection, endConnection } from "../oauth/connections.ts";
import { resourceOf } from "../oauth/protocol.ts";
import { destinationOf } from "../oauth/redirects.ts";
import { assistantConnections, assistantSaves } from "../schema.ts";

export const listAssistants = defineOperation({
  summary: "Your connected assistants, or everybody's for an administrator, with their calls and approved replies.",
  scope: "account",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const rows = await store.db
      .select({ connection: assistantConnections, user: users })
      .from(assistantConnections)
      .innerJoin(users, eq(users.id, assistantConnections.userId))
      .where(and(managedBy(actor), gt(assistantConnections.expiresAt, Date.now())))
      .orderBy(desc(assistantConnections.id));
    const addresses = await store.db.select({ id: mailboxes.id, address: mailboxes.address }).from(mailboxes);
    const replies = await repliesBy(
      store,
      rows.map(({ connection }) => connection.id),
    );
    const items = rows.map(({ connection, user }) => {
      const { id, clientName, redirectUri, createdAt, expiresAt, calls, recentCalls } = connection;
      const { scopes, mailboxIds } = actorOfConnection(connection, user);
      const { saved = 0, approved = 0 } = replies.find(({ authorId }) => authorId === id) ?? {};
      return {
        ...{ id, name: clientName, createdAt, expiresAt, scopes, calls, recentCalls },
        host: destinationOf(redirectUri).host,
        person: { id: user.id, name: user.name },
        mailboxes: addresses.filter((mailbox) => mailboxIds?.includes(mailbox.id)).map(({ address }) => address),
        lastUsedAt: recentCalls[0]?.at ?? null,
        replies: { saved, approved },
      };
    });
    return { url: resourceOf(store), items };
  },
});

export const disconnectAssistant = defineOperation({
  title: "Assistant disconnected",
  summary: "Disconnects an assistant. The answer confirms that none of its tokens works any more; its drafts stay.",
  scope: "account",
  input: byId,
  async run({ id }, { store, actor }) {
    const [connection] = await store.db
      .select()
      .from(assistantConnections)
      .where(and(eq(assistantConnections.id, id), managedBy(actor)));
    if (!connection) throw notFound("connection");
    await endConnection(store, id);
    await recordInAudit(store, actor, "disconnectAssistant", { name: connection.clientName });
    return { id };
  },
});

function managedBy({ scopes, userId }: Actor) {
  return scopes.includes("admin") ? undefined : eq(assistantConnections.userId, userId ?? "");
}

/** A reply counts once, however often it was saved, and also when a person touched it up before approving. */
function repliesBy(store: Store, authorIds: string[]) {
  const approved = sql`case when ${drafts.status} in ('approved', 'sending', 'sent') then ${drafts.id} end`;
  return store.db
    .select({ authorId: assistantSaves.authorId, saved: countDistinct(drafts.id), approved: countDistinct(approved) })
    .from(assistantSaves)
    .innerJoin(drafts, eq(drafts.id, assistantSaves.draftId))
    .where(among(assistantSaves.authorId, authorIds))
    .groupBy(assistantSaves.authorId);
}
