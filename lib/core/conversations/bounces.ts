import { and, eq } from "drizzle-orm";
import { sentFingerprint } from "#core/outbox/letter.ts";
import { drafts } from "#core/outbox/schema.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { clip } from "#platform/base/text.ts";
import { columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { applyEvent } from "./apply.ts";
import { messages } from "./schema.ts";

/** For whoever counts outcomes: a bounce adds no message to the conversation that it is about. */
export const replyBounced = defineJob<{ conversationId: string }>("reply-bounced");

/** Marks the reply that a bounce is about, and brings its conversation back into view. */
export async function attachBounce(
  store: Store,
  mailboxId: string,
  bounce: NonNullable<Mail["bounce"]>,
): Promise<void> {
  if (!bounce.messageId) return;
  const [sent] = await store.db
    .select(columns(messages, "conversationId", "fingerprint", "address"))
    .from(messages)
    .where(
      and(eq(messages.messageId, bounce.messageId), eq(messages.mailboxId, mailboxId), eq(messages.direction, "out")),
    );
  if (!sent) return;
  const values = { recipient: bounce.recipient ?? sent.address, reason: clip(bounce.reason, 300) };
  const problem = {
    code: "bounced",
    message: `The mail to ${values.recipient} came back: ${values.reason}`,
    remedy: "Reach them another way, then close this.",
    values,
  };
  const draftId = sent.fingerprint.slice(sentFingerprint("").length);
  await store.db.update(drafts).set({ bouncedAt: Date.now(), problem }).where(eq(drafts.id, draftId));
  const { conversationId } = sent;
  await applyEvent(store, { mailboxId, conversationId }, { type: "problem-found", problem });
  await replyBounced.enqueue(store, { conversationId });
}
