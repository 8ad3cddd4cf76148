import { and, desc, lt, lte, or, sql } from "drizzle-orm";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Message, messages } from "./schema.ts";

export type ReceivedMail = Pick<Message, "id" | "conversationId" | "mailboxId" | "address" | "receivedAt" | "mail">;

// A literal, so that the partial index applies.
export const receivedIn = (mailboxIds: string[]) => and(sql`direction = 'in'`, among(messages.mailboxId, mailboxIds));

/** Received mail, newest first. */
export function mailsBefore(
  store: Store,
  mailboxIds: string[],
  cursor: Pick<Message, "receivedAt" | "id"> | null,
  most: number,
): Promise<ReceivedMail[]> {
  const { id, conversationId, mailboxId, address, receivedAt, mail } = messages;
  const older =
    cursor && and(lte(receivedAt, cursor.receivedAt), or(lt(receivedAt, cursor.receivedAt), lt(id, cursor.id)));
  return store.db
    .select({ id, conversationId, mailboxId, address, receivedAt, mail })
    .from(messages)
    .where(and(receivedIn(mailboxIds), older ?? undefined))
    .orderBy(desc(receivedAt), desc(id))
    .limit(most);
}
