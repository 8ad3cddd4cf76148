import { and, gt, sql } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject, isReplySubject } from "#engine/mail/subject.ts";
import { fold } from "#platform/base/text.ts";
import { DAY } from "#platform/base/time.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversationsById, mailsById } from "./rows.ts";
import { saysTheSame } from "./same-words.ts";
import { type Conversation, conversations, messages } from "./schema.ts";

const REPLIES_WITHIN = 30 * DAY;
const REPEATS_WITHIN = 3 * DAY;

const recentWith = prepared((db) =>
  db
    .select(columns(conversations, "id", "mailboxId", "address", "subject", "kind"))
    .from(conversations)
    // The sum keeps SQLite from searching by time, which would read every recent conversation.
    .where(
      and(
        among(conversations.address, sql.placeholder("addresses")),
        gt(sql`${conversations.lastMessageAt} + 0`, sql.placeholder("since")),
      ),
    )
    .orderBy(conversations.lastMessageAt, conversations.id),
);

/** Finds the conversation of a mail whose headers name none: the sender's latest under that subject. */
export async function loadSubjectThreads(
  store: Store,
  mailboxId: string,
  arrivals: { mail: Mail; receivedAt: number }[],
) {
  const subjects = Map.groupBy(arrivals, ({ mail }) => mail.replyTo?.address);
  const since = Math.min(...arrivals.map(({ receivedAt }) => receivedAt)) - REPLIES_WITHIN;
  const addresses = JSON.stringify([...subjects.keys()]);
  const recent = (arrivals.length > 0 ? await recentWith(store, { addresses, since }) : []).filter(
    (row) => row.mailboxId === mailboxId && row.kind !== "automated",
  );
  const newest = new Map(recent.map(({ id, address, subject }) => [keyOf(address, subject), id]));
  const ids = arrivals.flatMap(({ mail }) => newest.get(keyOf(mail.replyTo?.address, mail.subject)) ?? []);
  const lastMails = await lastReceivedIn(store, ids);

  const latest = new Map<string, { conversation: Conversation; mail: Mail | undefined }>();
  function add(conversation: Conversation, mail: Mail | undefined) {
    latest.set(keyOf(conversation.address, conversation.subject), { conversation, mail });
  }
  for (const conversation of (await conversationsById(store, ids)).values())
    add(conversation, lastMails.get(conversation.id));

  return {
    add,
    /** A subject alone is not enough, since a form gives all its mail the same one. It takes "Re:", or the same words. */
    continuedBy(mail: Mail, receivedAt: number): Conversation | undefined {
      const found = latest.get(keyOf(mail.replyTo?.address, mail.subject));
      if (!found || mail.dmarc === "fail") return undefined;
      // Anybody can put the customer's address in Reply-To.
      if (![found.conversation.address, found.mail?.from?.address].includes(mail.from?.address)) return undefined;
      const silence = receivedAt - found.conversation.lastMessageAt;
      const continues = isReplySubject(mail.subject)
        ? silence < REPLIES_WITHIN
        : silence < REPEATS_WITHIN && found.mail && saysTheSame(mail, found.mail);
      return continues ? found.conversation : undefined;
    },
  };
}

function keyOf(address: string | undefined, subject: string): string {
  return `${address} ${fold(baseSubject(subject))}`;
}

async function lastReceivedIn(store: Store, ids: string[]): Promise<Map<string, Mail | undefined>> {
  if (ids.length === 0) return new Map();
  const stored = await store.db
    .select(columns(messages, "id", "conversationId", "direction"))
    .from(messages)
    .where(among(messages.conversationId, ids))
    .orderBy(messages.id);
  const last = new Map(stored.flatMap((row) => (row.direction === "in" ? [[row.conversationId, row.id]] : [])));
  const mails = await mailsById(store, [...last.values()]);
  return new Map([...last].map(([conversationId, id]) => [conversationId, mails.get(id)?.mail]));
}
