import { and, desc, eq, getTableColumns, gte, isNotNull, ne, notExists, or, sql } from "drizzle-orm";
import { mayAnswer } from "#core/conversations/earlier-mail.ts";
import { isAbsenceNotice } from "#core/conversations/filing.ts";
import { mailsById } from "#core/conversations/rows.ts";
import {
  type Conversation,
  conversations,
  flaggedMessages,
  type Message,
  messages,
} from "#core/conversations/schema.ts";
import { blockedAmong } from "#core/conversations/sender-rules.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { concernsNotice } from "#core/outbox/notice.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { historyImports } from "./schema.ts";
import { isMereThanks } from "./thanks.ts";

export interface Unanswered {
  conversation: Conversation;
  /** What they wrote since the last answer, oldest first. */
  mails: Message[];
}

export interface Wanted {
  days: number;
  /** Only these conversations. */
  ids?: string[];
}

/** Imported conversations in which a person still waits, newest first. Nothing is stored, so a later import corrects it. */
export async function findUnanswered(store: Store, mailbox: Mailbox, wanted: Wanted): Promise<Unanswered[]> {
  // Until an import has ended, the answer may be among what is still to come.
  const unfinished = and(eq(historyImports.mailboxId, mailbox.id), ne(historyImports.status, "done"));
  if ((await store.db.$count(historyImports, unfinished)) > 0) return [];
  const open = await withNoLaterReply(store, mailbox.id, wanted);
  if (open.length === 0) return [];
  const addresses = open.map(({ address }) => address);
  const blocked = await blockedAmong(store, mailbox.id, addresses);
  const received = await receivedIn(store, open);
  const sent = await sentTo(store, addresses);
  const settled = await settledElsewhere(store, received);
  const isAnswered = (mail: Message) =>
    settled.has(mail.fingerprint) || sent.get(mail.address)?.some((reply) => mayAnswer(reply, mail));
  const threads = Map.groupBy(received, ({ conversationId }) => conversationId);
  return open.flatMap((conversation) => {
    const thread = threads.get(conversation.id) ?? [];
    const mails = thread.slice(thread.findLastIndex(isAnswered) + 1).filter(isFromPerson);
    const waits = !blocked.has(conversation.address) && mails.some(({ mail }) => !isMereThanks(mail));
    return waits ? { conversation, mails } : [];
  });
}

const isFromPerson = ({ mail }: Message) => !mail.automated && !mail.spam && !concernsNotice(mail);

/** Leaves out the bulk, which plainly has an answer, before any mail is read. */
function withNoLaterReply(store: Store, mailboxId: string, { days, ids }: Wanted): Promise<Conversation[]> {
  const laterReply = store.db
    .select({ id: messages.id })
    .from(messages)
    .where(
      and(
        eq(messages.conversationId, conversations.id),
        isNotNull(messages.inReplyTo),
        gte(messages.receivedAt, conversations.lastMessageAt),
      ),
    );
  return store.db
    .select()
    .from(conversations)
    .where(
      and(
        eq(conversations.place, "history"),
        gte(conversations.lastMessageAt, Date.now() - days * DAY),
        eq(conversations.mailboxId, mailboxId),
        eq(conversations.closed, false),
        ne(conversations.address, ""),
        ids && among(conversations.id, ids),
        notExists(laterReply),
      ),
    )
    .orderBy(desc(conversations.lastMessageAt), desc(conversations.id));
}

async function receivedIn(store: Store, open: Conversation[]): Promise<Message[]> {
  const { source: _source, ...columns } = getTableColumns(messages);
  const ids = open.map(({ id }) => id);
  return store.db
    .select({ ...columns, source: sql<null>`null` })
    .from(messages)
    .where(and(among(messages.conversationId, ids), eq(messages.direction, "in")))
    .orderBy(messages.receivedAt, messages.id);
}

async function sentTo(store: Store, addresses: string[]) {
  const { id, mailboxId, address, inReplyTo, receivedAt } = messages;
  const sent = await store.db
    .select({ id, mailboxId, address, inReplyTo, receivedAt })
    .from(messages)
    .where(and(among(address, addresses), eq(messages.direction, "out")));
  const unthreaded = await mailsById(
    store,
    sent.flatMap((row) => (row.inReplyTo === null ? row.id : [])),
  );
  const absences = new Set(unthreaded.values().flatMap((row) => (isAbsenceNotice(row.mail) ? [row.id] : [])));
  return Map.groupBy(
    sent.filter((row) => !absences.has(row.id)),
    (row) => row.address,
  );
}

/** The fingerprints of those that are flagged as answered, or that another of our mailboxes is answering. */
async function settledElsewhere(store: Store, received: Message[]): Promise<Set<string>> {
  const fingerprints = received.map(({ fingerprint }) => fingerprint);
  const copies = await store.db
    .select({ fingerprint: messages.fingerprint })
    .from(messages)
    .innerJoin(conversations, eq(conversations.id, messages.conversationId))
    .leftJoin(flaggedMessages, eq(flaggedMessages.messageId, messages.id))
    .where(
      and(
        among(messages.fingerprint, fingerprints),
        eq(messages.direction, "in"),
        or(isNotNull(flaggedMessages.messageId), ne(conversations.place, "history")),
      ),
    );
  return new Set(copies.map(({ fingerprint }) => fingerprint));
}
