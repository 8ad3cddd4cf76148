import { and, sql } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { fold } from "#platform/base/text.ts";
import { DAY } from "#platform/base/time.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversationsById, mailsById } from "./rows.ts";
import { type Conversation, messages } from "./schema.ts";

const ANSWERS_WITHIN = 30 * DAY;

const sentTo = prepared((db) =>
  db
    .select(columns(messages, "id", "mailboxId", "conversationId", "address", "subject", "receivedAt"))
    .from(messages)
    .where(and(among(messages.address, sql.placeholder("addresses")), sql`direction = 'out'`))
    .orderBy(messages.id),
);

/** For an answer whose headers name no thread: where we forwarded or began a mail to its sender, under its subject. */
export async function loadUnaskedMail(store: Store, mailboxId: string, arrivals: { mail: Mail; receivedAt: number }[]) {
  const addresses = JSON.stringify(arrivals.flatMap(({ mail }) => mail.replyTo?.address ?? []));
  const sent = Map.groupBy(arrivals.length > 0 ? await sentTo(store, { addresses }) : [], ({ address }) => address);
  const candidates = new Map(
    arrivals.map(({ mail, receivedAt }) => [
      mail,
      (sent.get(mail.replyTo?.address ?? "") ?? []).filter(
        (row) =>
          row.mailboxId === mailboxId && receivedAt - row.receivedAt < ANSWERS_WITHIN && repeats(mail, row.subject),
      ),
    ]),
  );
  const rows = [...candidates.values()].flat();
  const mails = await mailsById(store, [...new Set(rows.map(({ id }) => id))]);
  const isUnasked = ({ id }: { id: string }) => mails.get(id)?.mail.unasked;
  const conversations = await conversationsById(
    store,
    rows.filter(isUnasked).map(({ conversationId }) => conversationId),
  );
  return (mail: Mail): Conversation | undefined =>
    conversations.get(candidates.get(mail)?.findLast(isUnasked)?.conversationId ?? "");
}

/** A ticket system puts its own number before or after it. */
function repeats({ subject }: Mail, ours: string): boolean {
  const words = fold(baseSubject(ours));
  return words !== "" && fold(subject).includes(words);
}
