import { and, isNotNull, sql } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Copy } from "./copies.ts";
import { conversationsById, mailsById } from "./rows.ts";
import { type Conversation, type Message, messages } from "./schema.ts";
import { loadSubjectThreads } from "./subject-threads.ts";
import { loadUnaskedMail } from "./unasked-mail.ts";

type Link = Pick<Message, keyof typeof link>;

const link = columns(messages, "id", "mailboxId", "conversationId", "direction", "messageId", "inReplyTo", "address");
const byMessageId = prepared((db) =>
  db
    .select(link)
    .from(messages)
    .where(among(messages.messageId, sql.placeholder("ids"))),
);
const byInReplyTo = prepared((db) =>
  db
    .select(link)
    .from(messages)
    .where(and(isNotNull(messages.inReplyTo), among(messages.inReplyTo, sql.placeholder("ids")))),
);

export type Threads = Awaited<ReturnType<typeof loadThreads>>;

/** The stored messages that a batch refers to. Every look-up needs the address too, so a forged header joins nobody else's. */
export async function loadThreads(store: Store, mailboxId: string, copies: Copy[]) {
  const mails = copies.map(({ mail }) => mail);
  const own = mails.flatMap(({ messageId }) => messageId ?? []);
  const replies = await byInReplyTo(store, { ids: JSON.stringify(own) });
  const referred = [
    ...mails.flatMap(({ references }) => references),
    ...replies.map(({ inReplyTo }) => inReplyTo),
    ...copies.flatMap(({ mail, altered }) => (altered ? mail.messageId : [])),
  ];
  const links = [...replies, ...(await byMessageId(store, { ids: JSON.stringify(referred) }))].filter(
    (row) => row.mailboxId === mailboxId,
  );
  const conversations = await conversationsById(
    store,
    links.map(({ conversationId }) => conversationId),
  );

  const withId = new Map<string, Link>();
  const answering = new Map<string, Link>();
  const addressedTo = new Map<string, string>();
  const unasked = new Map<string, Conversation | undefined>();
  function remember(message: Link) {
    if (message.messageId) withId.set(`${message.messageId} ${message.address}`, message);
    if (message.inReplyTo) answering.set(`${message.inReplyTo} ${message.address}`, message);
  }
  function rememberRecipients({ messageId, conversationId }: Link, mail: Mail) {
    for (const { address } of [...mail.to, ...mail.cc, ...(mail.bcc ?? [])])
      addressedTo.set(`${messageId} ${address}`, conversationId);
    // A carrier's answer often comes from another address than we wrote to.
    if (mail.unasked && messageId) unasked.set(messageId, conversations.get(conversationId));
  }
  function parentOf({ references }: Mail, addresses: string[]): Link | undefined {
    return references
      .flatMap((reference) => addresses.flatMap((address) => withId.get(`${reference} ${address}`) ?? []))
      .at(-1);
  }
  // A forward is stored under its recipient, whose answer is no part of the correspondent's conversation.
  links.filter((row) => row.address === conversations.get(row.conversationId)?.address).forEach(remember);
  // A reply from another of our mailboxes answers the mail too, though it stays in its own conversation.
  for (const reply of replies) if (reply.mailboxId !== mailboxId) remember({ ...reply, messageId: null });

  const orphans = copies.filter(
    ({ mail, copyIn }) => copyIn === "" && !mail.automated && !parentOf(mail, [mail.replyTo?.address ?? ""]),
  );
  // A ticket system's answer is automated, and still belongs beside what it is about.
  const strays = [...orphans, ...copies.filter(({ mail, copyIn }) => copyIn === "" && mail.automated && !mail.bounce)];
  const named = new Set<string | null>(strays.flatMap(({ mail }) => mail.references));
  const others = links.filter(({ messageId }) => named.has(messageId));
  const theirMail = await mailsById(
    store,
    others.map(({ id }) => id),
  );
  for (const other of others) {
    const stored = theirMail.get(other.id);
    if (stored) rememberRecipients(other, stored.mail);
  }
  const bySubject = await loadSubjectThreads(store, mailboxId, orphans);
  const unaskedBySubject = await loadUnaskedMail(store, mailboxId, strays);

  /** One object for each conversation, however it was found. */
  const shared = (found: Conversation | undefined) => found && (conversations.get(found.id) ?? found);

  return {
    add(message: Message, conversation: Conversation) {
      remember(message);
      if (named.has(message.messageId)) rememberRecipients(message, message.mail);
      if (message.copyIn === "" && conversation.kind === "live") bySubject.add(conversation, message.mail);
      conversations.set(conversation.id, conversation);
    },
    /** The newest stored message that the mail refers to, among those exchanged with these addresses. */
    parentOf,
    /** The stored message of which this is an altered copy. */
    originalOf: ({ messageId }: Mail, address: string) => withId.get(`${messageId} ${address}`),
    /** A reply from another client that was synced before the mail itself. Reusing a Message-ID does not inherit one. */
    replyTo({ messageId }: Mail, address: string): Link | undefined {
      return withId.has(`${messageId} ${address}`) ? undefined : answering.get(`${messageId} ${address}`);
    },
    conversationOf: (message: Link | undefined) => message && conversations.get(message.conversationId),
    /** The sender's own conversation, for a mail whose headers name none. */
    continuedBy: ({ mail, receivedAt }: Copy) => shared(bySubject.continuedBy(mail, receivedAt)),
    /** Somebody else's conversation, of which this sender got the mail that they answer. */
    branchedFrom(mail: Mail, address: string): string | undefined {
      if (mail.bounce) return undefined;
      const ours =
        mail.references.flatMap((reference) => unasked.get(reference) ?? []).at(-1) ?? unaskedBySubject(mail);
      // Where we wrote about a customer's conversation, that is where the answer is looked for.
      if (ours) return ours.runId ? ours.id : (ours.linkedTo ?? ours.id);
      if (mail.automated) return undefined;
      return mail.references.flatMap((reference) => addressedTo.get(`${reference} ${address}`) ?? []).at(-1);
    },
  };
}
