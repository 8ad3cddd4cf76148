import { and, eq, gt, lt, ne, or } from "drizzle-orm";
import { z } from "zod";
import { assignees } from "#core/conversations/assignees.ts";
import { sees } from "#core/operations/actor.ts";
import { byId, defineOperation, wholeList } from "#core/operations/operation.ts";
import { users } from "#features/accounts/schema.ts";
import { SECOND } from "#platform/base/time.ts";
import { presence } from "../schema.ts";
import { visibleConversation } from "./views.ts";

/** A tab says every 15 seconds that it is still there. */
const PRESENCE_LASTS = 40 * SECOND;

export const listAssignees = defineOperation({
  summary: "The people who can decide on mail, each with their mailboxes; null means all.",
  scope: "read",
  route: "GET /assignees",
  input: z.object({}),
  async run(_, { store, actor }) {
    const items = (await assignees(store))
      .map(({ email: _email, ...person }) => ({
        ...person,
        mailboxIds: person.mailboxIds?.filter((id) => sees(actor, id)) ?? null,
      }))
      .filter(({ mailboxIds }) => mailboxIds?.length !== 0);
    return wholeList(items);
  },
});

export const reportPresence = defineOperation({
  summary: "Tells colleagues which conversation a browser tab of yours has open, if any.",
  scope: "account",
  input: z.object({ tab: z.string().max(40), conversationId: z.string().nullable() }),
  async run({ tab, conversationId }, call) {
    const { store, actor } = call;
    if (conversationId) await visibleConversation(conversationId, call);
    await store.transaction(async () => {
      const own = and(eq(presence.userId, actor.id), eq(presence.tab, tab));
      const gone = await store.db
        .delete(presence)
        .where(or(own, lt(presence.expiresAt, Date.now())))
        .returning();
      if (conversationId)
        await store.insertAll(presence, [
          { userId: actor.id, tab, conversationId, expiresAt: Date.now() + PRESENCE_LASTS },
        ]);
      if (gone.length !== 1 || gone[0]?.conversationId !== conversationId) await store.publish("progress", "presence");
    }, "presence");
    return { conversationId };
  },
});

export const listPresent = defineOperation({
  summary: "Who else has a conversation open.",
  scope: "read",
  input: byId,
  async run({ id }, call) {
    await visibleConversation(id, call);
    return call.store.db
      .selectDistinct({ id: users.id, name: users.name })
      .from(presence)
      .innerJoin(users, eq(users.id, presence.userId))
      .where(and(eq(presence.conversationId, id), gt(presence.expiresAt, Date.now()), ne(users.id, call.actor.id)));
  },
});
