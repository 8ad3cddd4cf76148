import { and, eq, gt } from "drizzle-orm";
import { conversations, messages, unsettledMessages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Mailbox } from "./schema.ts";

/** Notes the received mail of a batch that was just stored, with ids after `before`. */
export async function noteUnsettled(store: Store, mailbox: Mailbox, before: string): Promise<void> {
  if (mailbox.settings.whenSettled === "nothing") return;
  const stored = await store.db
    .select({ messageId: messages.id, mailboxId: messages.mailboxId, conversationId: messages.conversationId })
    .from(messages)
    .where(
      and(
        gt(messages.id, before),
        eq(messages.mailboxId, mailbox.id),
        eq(messages.direction, "in"),
        eq(messages.history, false),
      ),
    );
  await store.insertAll(unsettledMessages, stored);
}

/** Turns the mail of conversations that are now done into tasks. */
export async function queueSettled(store: Store, mailbox: Mailbox): Promise<void> {
  const type = mailbox.settings.whenSettled;
  if (type === "nothing") return;
  const settled = await store.db
    .select({ messageId: unsettledMessages.messageId })
    .from(unsettledMessages)
    .innerJoin(conversations, eq(conversations.id, unsettledMessages.conversationId))
    .where(and(eq(unsettledMessages.mailboxId, mailbox.id), eq(conversations.place, "done")));
  if (settled.length === 0) return;
  const ids = settled.map(({ messageId }) => messageId);
  const tasks = ids.map((messageId) => ({
    id: newId(),
    mailboxId: mailbox.id,
    messageId,
    action: { type },
    attempts: 0,
  }));
  await store.transaction(async () => {
    await store.insertAll(mailboxTasks, tasks);
    await store.db.delete(unsettledMessages).where(among(unsettledMessages.messageId, ids));
  });
}
