import { sql } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Priority } from "#engine/steps/triage.ts";
import type { Problem } from "#platform/base/errors.ts";
import {
  belongsTo,
  boolean,
  bytes,
  index,
  integer,
  json,
  primaryKey,
  table,
  text,
  uniqueIndex,
} from "#platform/db/columns.ts";
import { packableJson, packableSource } from "#platform/db/packing.ts";
import type { Author } from "#platform/db/schema.ts";

/** Where a conversation shows in the inbox. `applyEvents` derives it. */
export const PLACES = ["approval", "person", "problem", "waiting", "automated", "done", "history"] as const;
export type Place = (typeof PLACES)[number];

/** The places where mail waits for people. A query must repeat this word for word to use the queue's indexes. */
export const IN_QUEUE = sql`(place = 'approval' or place = 'person' or place = 'problem')`;

/** A thread together with the address that replies go to. */
export const conversations = table(
  "conversations",
  {
    id: text().primaryKey(),
    mailboxId: belongsTo(() => mailboxes).notNull(),
    /** Empty when the mail names nobody to reply to. */
    address: text().notNull(),
    name: text().notNull(),
    subject: text().notNull(),
    snippet: text().notNull(),
    kind: text().$type<"live" | "automated" | "history">().notNull(),
    place: text().$type<Place>().notNull(),
    /** The ids of received messages that nobody has answered or closed, oldest first. */
    unanswered: json<string[]>().notNull(),
    /** Why a person must look. */
    handOver: json<Problem>(),
    /** A bounce, or a message that could not be read. */
    problem: json<Problem>(),
    /** The latest run, the only one that can be live. */
    runId: text(),
    /** The conversation with another address that this one branched from. People see both; flows and models never do. */
    linkedTo: text(),
    /** Automated mail that nobody has opened. */
    unseen: boolean().notNull().default(false),
    /** Put aside, since its sender was blocked while it was open. */
    blocked: boolean().notNull().default(false),
    /** Holds a mail that could not be read, so no flow runs on it until a person has closed it. */
    unreadable: boolean().notNull().default(false),
    /** A person settled it with no reply, and nothing has opened it since. */
    closed: boolean().notNull().default(false),
    assigneeId: text(),
    snoozedUntil: integer(),
    /** When the oldest unanswered message arrived. */
    waitingSince: integer().notNull(),
    lastMessageAt: integer().notNull(),
    tags: json<string[]>()
      .notNull()
      .default(sql`'[]'`)
      .$defaultFn(() => []),
    priority: text().$type<Priority>().notNull().default("normal"),
    /** A person chose the priority, so no flow changes it. */
    priorityChosen: boolean().notNull().default(false),
    /** Its place in the queue, lowest first. `applyEvents` derives it. */
    urgency: integer().notNull().default(0),
    /** Since when the correspondent has been owed a reply. An automatic acknowledgement does not end that. */
    owedSince: integer(),
    /** When that reply is due by the mailbox's targets, and from when people are warned of it. */
    dueAt: integer(),
    warnAt: integer(),
    /** When a person's mail first wanted an answer. */
    openedAt: integer(),
    /** The first reply met its target if `firstReplyAt` is no later than `firstDueAt`. */
    firstDueAt: integer(),
    firstReplyAt: integer(),
    /** When it last came to Done. Null while it is anywhere else. */
    settledAt: integer(),
  },
  (conversation) => [
    index("conversations_place").on(
      conversation.place,
      conversation.lastMessageAt,
      conversation.id,
      conversation.mailboxId,
      conversation.snoozedUntil,
      conversation.waitingSince,
      conversation.urgency,
    ),
    // Mail that a flow answers by itself is never written to these four, unless it is tagged.
    index("conversations_queue")
      .on(
        conversation.place,
        conversation.urgency,
        conversation.waitingSince,
        conversation.id,
        conversation.mailboxId,
        conversation.snoozedUntil,
        conversation.warnAt,
        conversation.dueAt,
        conversation.assigneeId,
      )
      .where(IN_QUEUE),
    index("conversations_assigned")
      .on(
        conversation.assigneeId,
        conversation.urgency,
        conversation.waitingSince,
        conversation.id,
        conversation.mailboxId,
        conversation.snoozedUntil,
        conversation.place,
      )
      .where(sql`assignee_id is not null and ${IN_QUEUE}`),
    index("conversations_tagged")
      .on(conversation.tags, conversation.mailboxId, conversation.id)
      .where(sql`tags <> '[]'`),
    index("conversations_snoozed")
      .on(conversation.place, conversation.snoozedUntil, conversation.mailboxId)
      .where(sql`snoozed_until is not null`),
    index("conversations_recent").on(conversation.lastMessageAt, conversation.id, conversation.mailboxId),
    index("conversations_address").on(conversation.address),
    index("conversations_linked").on(conversation.linkedTo).where(sql`linked_to is not null`),
    index("conversations_unseen").on(conversation.place, conversation.mailboxId).where(sql`unseen`),
  ],
);

export type Conversation = typeof conversations.$inferSelect;

export const messages = table(
  "messages",
  {
    id: text().primaryKey(),
    mailboxId: text().notNull(),
    /** The migration defers this key to the commit, since a mail is stored before the conversation that it begins. */
    conversationId: belongsTo(() => conversations).notNull(),
    direction: text().$type<"in" | "out">().notNull(),
    fingerprint: text().notNull(),
    /** Empty for the one received copy that may be answered; every other copy names its mailbox and direction. */
    copyIn: text().notNull(),
    messageId: text(),
    /** For a reply sent from another client: the Message-ID that it answers, which may not be synced yet. */
    inReplyTo: text(),
    /** The conversation's address, repeated here because all access to history is bound to it. */
    address: text().notNull(),
    from: text().notNull(),
    subject: text().notNull(),
    /** Older than the connection to its mailbox, or imported: it triggers nothing. */
    history: boolean().notNull(),
    receivedAt: integer().notNull(),
    /** Where it was fetched from. */
    location: json<{ folder: string; uidValidity: string; uid: number }>(),
    // The large columns come last, so that SQLite reads the others without them.
    mail: packableJson<Mail>().notNull(),
    /** Null when it was too large to fetch. Select `messageSource`, since this is empty once the row is packed. */
    source: bytes(),
  },
  (message) => [
    uniqueIndex("messages_fingerprint").on(message.fingerprint, message.copyIn),
    index("messages_conversation").on(message.conversationId),
    index("messages_message_id").on(message.messageId),
    index("messages_in_reply_to").on(message.inReplyTo).where(sql`in_reply_to is not null`),
    index("messages_address").on(message.address),
    index("messages_received").on(message.receivedAt, message.id, message.mailboxId).where(sql`direction = 'in'`),
  ],
);

export const messageSource = packableSource(messages.mail, messages.source);

export type Message = typeof messages.$inferSelect;

/** Whoever derives rows from mail without its mailbox's lock takes this one, and so does whoever deletes mail. */
export const DERIVED_ROWS_LOCK = "message-index";

/** Indexing is put off, so that a backlog is answered first. */
export const unindexedMessages = table("unindexed_messages", { id: belongsTo(() => messages).primaryKey() });

/** The fingerprints of deleted mail, so that it is not answered again should it turn up in the mailbox once more. */
export const forgottenMail = table("forgotten_mail", { fingerprint: text().primaryKey() });

/** Each rule is a `MailboxSwitch`. Read and change them through lib/core/conversations/sender-rules.ts. */
export const senderRules = table("sender_rules", {
  /** Or its hash, once the sender has been erased. */
  address: text().primaryKey(),
  /** Their mail is stored, but starts no run. */
  blocked: boolean().notNull(),
  /** Their mail is never shown to a model. */
  noModel: boolean().notNull(),
  blockedExcept: json<string[]>().notNull().default(sql`'[]'`),
  noModelExcept: json<string[]>().notNull().default(sql`'[]'`),
});

/** Whose turn it was last, for each set of people that an Assign step names. */
export const assignmentTurns = table(
  "assignment_turns",
  { mailboxId: belongsTo(() => mailboxes).notNull(), among: text().notNull(), lastId: text().notNull() },
  (turn) => [primaryKey({ columns: [turn.mailboxId, turn.among] })],
);

/** How to take back a person's latest decision, for a few seconds. */
export const undoRecords = table("undo_records", {
  conversationId: belongsTo(() => conversations).primaryKey(),
  expiresAt: integer().notNull(),
  /** A hash of all that the decision left behind. */
  after: text().notNull(),
  /** The earlier values of what it changed, by row id. */
  before: json<Record<string, object>>().notNull(),
  /** Shared by the conversations of one decision on many. */
  bulkId: text(),
});

/** A decision that could not be taken back once carried out. It waits here for as long as it can be undone. */
export const heldDecisions = table("held_decisions", {
  conversationId: belongsTo(() => conversations).primaryKey(),
  mailboxId: text().notNull(),
  id: text().notNull(),
  decidedBy: json<Author>().notNull(),
  decision: json<FinalDecision>().notNull(),
});

export type FinalDecision =
  | { type: "mark-sent"; id: string; revision: number; answer?: Record<string, string> }
  | { type: "call"; id: string; approve: boolean; input?: Record<string, unknown>; note?: string }
  | { type: "answer"; id: string; answer: string };

/** Received mail that is to be marked read or archived once its conversation is settled. */
export const unsettledMessages = table(
  "unsettled_messages",
  { messageId: belongsTo(() => messages).primaryKey(), mailboxId: text().notNull(), conversationId: text().notNull() },
  (message) => [index("unsettled_messages_mailbox").on(message.mailboxId)],
);

/** Received mail whose \Answered flag has been acted on, so that a conversation that is reopened stays open. */
export const flaggedMessages = table("flagged_messages", {
  messageId: belongsTo(() => messages).primaryKey(),
  mailboxId: text().notNull(),
  conversationId: text().notNull(),
});
