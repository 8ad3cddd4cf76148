import { eq } from "drizzle-orm";
import { isStandIn } from "#core/conversations/forwarded.ts";
import { mailsById } from "#core/conversations/rows.ts";
import { type Conversation, messages } from "#core/conversations/schema.ts";
import { languageOf } from "#engine/mail/language.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { clip } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";

/** A body can run to megabytes. The whole of it is in the mail's source. */
const LONGEST_TEXT = 50_000;

/** A conversation's latest mails, and the one that a reply would answer. */
export async function threadOf(store: Store, { id, unanswered }: Conversation, most: number) {
  const all = await store.db
    .select({ id: messages.id, direction: messages.direction, receivedAt: messages.receivedAt })
    .from(messages)
    .where(eq(messages.conversationId, id))
    .orderBy(messages.receivedAt, messages.id);
  const latestId = unanswered.at(-1) ?? all.findLast(({ direction }) => direction === "in")?.id;
  const wanted = all.filter((message, at) => at >= all.length - most || message.id === latestId);
  const mails = await mailsById(
    store,
    wanted.map((message) => message.id),
  );
  return {
    latest: mails.get(latestId ?? ""),
    earlierMessages: all.length - wanted.length,
    messages: wanted.flatMap((message) => {
      const row = mails.get(message.id);
      return row && !isStandIn(row.mail) ? [{ ...message, ...readable(row.mail) }] : [];
    }),
  };
}

function readable(mail: Mail) {
  const { from, to, cc, bcc = [], subject, hasHtml, attachments, automated, dmarc, noCharset, unasked } = mail;
  const texts = {
    text: clip(mail.text, LONGEST_TEXT),
    newText: clip(mail.newText, LONGEST_TEXT),
    signature: clip(mail.signature ?? "", LONGEST_TEXT),
    language: languageOf(mail.newText),
    clipped: mail.cut || mail.text.length > LONGEST_TEXT,
    /** It is too long to be read whole, so its flow saw only a part of it. */
    cut: mail.cut,
  };
  return { from, to, cc, bcc, subject, ...texts, hasHtml, attachments, automated, dmarc, noCharset, unasked };
}
