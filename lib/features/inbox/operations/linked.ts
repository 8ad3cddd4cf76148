import { and, eq, or } from "drizzle-orm";
import { type Conversation, conversations } from "#core/conversations/schema.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { threadOf } from "./mails.ts";

const MOST_LINKED = 10;
const LATEST_MAILS = 3;

/** The conversations that this one branched from or into. They are other correspondents', so no program gets them. */
export async function linkedWith({ id, linkedTo }: Conversation, { store, actor }: Call) {
  if (actor.kind !== "person") return [];
  const linked = await store.db
    .select()
    .from(conversations)
    .where(
      and(
        or(eq(conversations.linkedTo, id), linkedTo ? eq(conversations.id, linkedTo) : undefined),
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
      messages: (await threadOf(store, other, LATEST_MAILS)).messages,
    })),
  );
}
