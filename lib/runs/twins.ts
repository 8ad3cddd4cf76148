import { and, eq, ne } from "drizzle-orm";
import type { Problem } from "../base/errors.ts";
import { placeConversations } from "../db/places.ts";
import { among } from "../db/query.ts";
import { conversationById, runsById } from "../db/rows.ts";
import { messages } from "../db/schema/conversations.ts";
import type { Store } from "../db/store.ts";
import { staleDrafts } from "../outbox/decide.ts";
import { markAnswered } from "../outbox/outcomes.ts";
import { endRun } from "./moves.ts";

const ANSWERED_THERE: Problem = {
  code: "stale-other-mailbox",
  message: "The same mail reached another of your mailboxes, and was answered from there.",
  remedy: "Nothing more is needed.",
};

/** A mail sent to two of our mailboxes has its run in the first. A reply from the second settles it there too. */
export async function settleTwins(
  store: Store,
  mailboxId: string,
  replies: { inReplyTo: string | null; address: string }[],
): Promise<void> {
  const ids = replies.flatMap(({ inReplyTo }) => inReplyTo ?? []);
  if (ids.length === 0) return;
  const twins = await store.db
    .select({
      id: messages.id,
      messageId: messages.messageId,
      address: messages.address,
      mailboxId: messages.mailboxId,
      conversationId: messages.conversationId,
    })
    .from(messages)
    .where(and(among(messages.messageId, ids), eq(messages.copyIn, ""), ne(messages.mailboxId, mailboxId)));
  for (const twin of twins) {
    if (!replies.some(({ inReplyTo, address }) => inReplyTo === twin.messageId && address === twin.address)) continue;
    await store.transaction(async () => {
      const { id, unanswered, runId } = await conversationById(store, twin.conversationId);
      if (!unanswered.includes(twin.id)) return;
      await markAnswered(store, [{ conversationId: id, answers: twin.id }]);
      await staleDrafts(store, id, ANSWERED_THERE, { repliesOnly: true });
      for (const run of (await runsById(store, runId ? [runId] : [])).values()) await endRun(store, run);
      await placeConversations(store, twin.mailboxId, [id]);
    }, twin.mailboxId);
  }
}
