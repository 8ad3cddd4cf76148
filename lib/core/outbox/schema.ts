import { and, eq, isNotNull, or, sql } from "drizzle-orm";
import { conversations } from "#core/conversations/schema.ts";
import type { Line } from "#engine/mail/formatted.ts";
import type { DraftKind, DraftNotes, Origin, Rung } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, boolean, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";

export const DRAFT_STATUSES = [
  "pending",
  "approved",
  "sending",
  "sent",
  "stale",
  "rejected",
  "failed",
  "unknown",
] as const;
export type DraftStatus = (typeof DRAFT_STATUSES)[number];

/** It has not left, and still may. */
export const UNSENT: DraftStatus[] = ["pending", "approved", "failed"];

/** All that an approval covers. Any change to it makes a new revision. */
const content = () => ({
  revision: integer().notNull(),
  /** An address, or a webhook's URL. */
  to: text().notNull(),
  cc: json<string[]>().notNull(),
  bcc: json<string[]>().notNull().default(sql`'[]'`),
  subject: text().notNull(),
  text: text().notNull(),
  /** The same words with their links, lists and bold, of which `text` is then the plain part. */
  formatted: json<Line[]>(),
  /** A person's own, in place of the mailbox's. */
  signature: text(),
  /** Ids in `files`. */
  attachments: json<string[]>().notNull(),
  origins: json<Origin[]>().notNull(),
  author: json<Author>().notNull(),
});

/** A query must repeat this word for word to use its index, which automatic sends never touch. */
export const JUDGED_TEMPLATE = sql`template_key is not null and (decided_by is not null or problem is not null)`;

/** Every outgoing action: a reply, a forward or a webhook. */
export const drafts = table(
  "drafts",
  {
    id: text().primaryKey(),
    mailboxId: text().notNull(),
    conversationId: belongsTo(() => conversations).notNull(),
    /** The conversation's address, whoever the draft goes to. */
    address: text().notNull(),
    /** The row in `messages` that it answers or forwards. Empty for a mail that begins its conversation. */
    answers: text().notNull(),
    kind: text().$type<DraftKind>().notNull(),
    status: text().$type<DraftStatus>().notNull(),
    runId: text(),
    step: text(),
    /** The highest rung that led to it. */
    rung: text().$type<Rung>().notNull(),
    /** Names the template that it was made from. */
    templateKey: text(),
    /** Released by its flow, with no approval. */
    automatic: boolean().notNull(),
    approvedRevision: integer(),
    /** Who approved or rejected it. */
    decidedBy: json<Author>(),
    /** When an approved draft may leave. Until then the approval can be undone. */
    sendAt: integer(),
    attempts: integer().notNull().default(0),
    /** When it was handed to the server. Cleared if the server certainly did not take it. */
    sentAt: integer(),
    bouncedAt: integer(),
    /** Why it is held, stale, failed or unknown, or who refused it. */
    problem: json<Problem>(),
    /** Set while its author is still writing it: what it was before, which keeps its conversation in place. */
    unfinished: text().$type<"new" | "pending" | "failed">(),
    createdAt: integer().notNull(),
    notes: json<DraftNotes & { settles?: number[] }>().notNull(),
    ...content(),
  },
  (draft) => [
    index("drafts_conversation").on(draft.conversationId),
    index("drafts_status").on(draft.status, draft.mailboxId, draft.sendAt),
    index("drafts_sent").on(draft.mailboxId, draft.sentAt).where(sql`sent_at is not null`),
    index("drafts_judged").on(draft.templateKey, draft.rung, draft.id).where(JUDGED_TEMPLATE),
    index("drafts_address").on(draft.address),
    index("drafts_sent_order").on(draft.sentAt, draft.id).where(sql`sent_at is not null`),
  ],
);

export type Draft = typeof drafts.$inferSelect;

/** It waits for a person or for its time. An approved draft with no time is a sample's, and has been played out. */
export const IS_WAITING = or(
  eq(drafts.status, "pending"),
  and(eq(drafts.status, "approved"), isNotNull(drafts.sendAt)),
);

/** The revisions that were replaced. The current one is in `drafts`. */
export const draftRevisions = table(
  "draft_revisions",
  { draftId: belongsTo(() => drafts).notNull(), ...content() },
  (revision) => [primaryKey({ columns: [revision.draftId, revision.revision] })],
);

/** Replies that were held once because another mailbox could not be asked. Approved again, they leave. */
export const warnedDrafts = table("warned_drafts", {
  draftId: belongsTo(() => drafts).primaryKey(),
  mailboxId: text().notNull(),
  conversationId: text().notNull(),
});
