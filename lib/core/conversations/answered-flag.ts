import { and, eq } from "drizzle-orm";
import type { Flagged } from "#core/mailboxes/answered.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { settleAnswered, settleInOtherMailboxes } from "./other-copies.ts";
import { flaggedMessages, messages } from "./schema.ts";

const FLAGGED: Problem = {
  code: "stale-flagged",
  message: "The mail server marks this mail as answered from another mail program.",
  remedy: "Nothing more is needed. The reply may be in a colleague's own Sent folder.",
};

/** Takes the flag for a colleague's reply, once for each mail. Where that reply is in Sent, it has said more already. */
export function settleFlagged(store: Store, mailboxId: string, flagged: Flagged[]): Promise<void> {
  return store.transaction(async () => {
    const messageIds = flagged.flatMap(({ messageId }) => messageId ?? []);
    const replies = await store.db
      .select({ inReplyTo: messages.inReplyTo })
      .from(messages)
      .where(and(among(messages.inReplyTo, messageIds), eq(messages.mailboxId, mailboxId)));
    const inSent = new Set(replies.map(({ inReplyTo }) => inReplyTo));
    for (const mail of flagged.toSorted((one, other) => (one.id < other.id ? -1 : 1))) {
      const first = await store.db
        .insert(flaggedMessages)
        .values({ messageId: mail.id, mailboxId, conversationId: mail.conversationId })
        .onConflictDoNothing()
        .returning();
      if (first.length === 0 || inSent.has(mail.messageId)) continue;
      await settleAnswered(store, mail, FLAGGED);
      await settleInOtherMailboxes(store, mailboxId, [{ inReplyTo: mail.messageId, address: mail.address }]);
    }
  }, mailboxId);
}
