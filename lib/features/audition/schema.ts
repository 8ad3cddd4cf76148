import { messages } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { flows } from "#core/runs/schema.ts";
import type { Route } from "#engine/decision/decide.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { Tally } from "#features/replay/routes.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";
import type { Match } from "./match.ts";

/** Answered mail of one kind, for which a sample stands. */
export interface Group {
  /** A topic's id, `one-offs` or `follow-ups`. */
  id: string;
  /** A topic's. */
  name: string | null;
  mails: number;
}

/** A mailbox's latest audition. It holds nothing from any mail. */
export const auditions = table("auditions", {
  id: text().primaryKey(),
  mailboxId: belongsTo(() => mailboxes).notNull(),
  flowId: belongsTo(() => flows).notNull(),
  status: text().$type<"running" | "done" | "stopped">().notNull(),
  /** How many new calls a person allowed. */
  allowedCalls: integer().notNull(),
  spent: json<Tally["spent"]>().notNull(),
  problem: json<Problem>(),
  createdAt: integer().notNull(),
  groups: json<Group[]>().notNull(),
  definition: json<Flow>().notNull(),
});

export type Audition = typeof auditions.$inferSelect;

/** With no draft, a mail went to a person or was closed; or it is `unknown`, for want of a call. */
export type Verdict = Match | "no-draft" | "unknown";

export interface Result extends Pick<Tally["spent"], "calls" | "cost"> {
  verdict: Verdict;
  route: Route | "unknown";
  category: string | null;
}

export const auditionMails = table(
  "audition_mails",
  {
    auditionId: belongsTo(() => auditions).notNull(),
    messageId: belongsTo(() => messages).notNull(),
    replyId: belongsTo(() => messages).notNull(),
    /** For a follow-up, the mail that began its conversation. */
    openerId: text(),
    groupId: text().notNull(),
    /** Its turn. */
    position: integer().notNull(),
    /** Null until it has been tried. */
    result: json<Result>(),
    draft: text(),
  },
  (mail) => [
    primaryKey({ columns: [mail.auditionId, mail.messageId] }),
    index("audition_mails_message").on(mail.messageId),
    index("audition_mails_reply").on(mail.replyId),
  ],
);

export type AuditionMail = typeof auditionMails.$inferSelect;
