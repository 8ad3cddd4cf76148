import { and, eq, ne } from "drizzle-orm";
import { staleDrafts } from "#core/outbox/stale.ts";
import { endRun, isLive } from "#core/runs/moves.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";
import { conversationById, findRun } from "./rows.ts";
import { type Message, messages } from "./schema.ts";

const ANSWERED_THERE: Problem = {
  code: "stale-other-mailbox",
  message: "The same mail reached another of your mailboxes, and was answered from there.",
  remedy: "Nothing more is needed.",
};

/** A mail sent to two of our mailboxes has its run in the first. A reply from the second settles it there too. */
export async function settleInOtherMailboxes(
  store: Store,
  mailboxId: string,
  replies: { inReplyTo: string | null; address: string }[],
): Promise<void> {
  const ids = replies.flatMap(({ inReplyTo }) => inReplyTo ?? []);
  if (ids.length === 0) return;
  const twins = await store.db
    .select(columns(messages, "id", "messageId", "address", "mailboxId", "conversationId"))
    .from(messages)
    .where(and(among(messages.messageId, ids), eq(messages.copyIn, ""), ne(messages.mailboxId, mailboxId)));
  for (const twin of twins) {
    if (!replies.some(({ inReplyTo, address }) => inReplyTo === twin.messageId && address === twin.address)) continue;
    await settleAnswered(store, twin, ANSWERED_THERE);
  }
}

/** For a mail that somebody answered where its conversation cannot show the reply. */
export function settleAnswered(
  store: Store,
  mail: Pick<Message, "id" | "mailboxId" | "conversationId">,
  reason: Problem,
): Promise<void> {
  return store.transaction(async () => {
    const { id, unanswered, handOver, runId } = await conversationById(store, mail.conversationId);
    const run = await findRun(store, runId);
    // After an acknowledgement nothing counts as unanswered, though the real answer is still owed.
    const owed = unanswered.length === 0 && run?.messageId === mail.id && (handOver !== null || isLive(run));
    if (!unanswered.includes(mail.id) && !owed) return;
    await staleDrafts(store, id, reason, { repliesOnly: true });
    if (run) await endRun(store, run);
    await applyEvent(store, mail, { type: "answered", messageId: mail.id, at: Date.now() });
  }, mail.mailboxId);
}
