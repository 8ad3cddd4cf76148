import { and, eq, ne, or } from "drizzle-orm";
import { type Conversation, conversations } from "#core/conversations/schema.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { threadOf } from "./mails.ts";

const MOST_LINKED = 10;
const LATEST_MAILS = 3;

/**
 * The conversations that this one branched from or into, and the other branches of its origin, since a carrier may
 * answer from another address than we wrote to. They are other correspondents', so no program gets them.
 */
export async function linkedWith({ id, linkedTo }: Conversation, { store, actor }: Call) {
  if (actor.kind !== "person") return [];
  const linked = await store.db
    .select()
    .from(conversations)
    .where(
      and(
        or(
          eq(conversations.linkedTo, id),
          linkedTo ? or(eq(conversations.id, linkedTo), eq(conversations.linkedTo, linkedTo)) : undefined,
        ),
        ne(conversations.id, id),
        visibleTo(actor, conversations.mailboxId),
      ),
    )
    .orderBy(conversations.id)
    .limit(MOST_LINKED);
  return Promise.all(
    linked.map(async (other) => ({
      id: other.id,
      address: other.address,
      /** Whether this conversation branched from it. */
      origin: other.id === linkedTo,
      /** Whether the link is between these two, and not through their origin. */
      direct: other.id === linkedTo || other.linkedTo === id,
      messages: (await threadOf(store, other, LATEST_MAILS)).messages,
    })),
  );
}
