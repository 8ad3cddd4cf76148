import { messages } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Recommendation } from "#features/topics/recommend.ts";
import { belongsTo, boolean, index, integer, json, table, text } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";

/** Where in a flow the mails of a group went on to an agent or a person. */
export interface Placement {
  sort?: string;
  category?: string;
  before?: string;
}

/** Calls and dollars are what the agent spent on such mail. The cost is null when a price is unknown. */
export interface Saving {
  mails: number;
  byPeople: number;
  calls: number;
  cost: number | null;
}

/** A topic, as the category and the steps that it would become. */
export interface Branch extends Recommendation {
  name: string;
  description: string;
  keywords: string[];
  /** Whether it needs the order number from the mail. */
  extracts: boolean;
  lookups: { table: string; as: string; column?: string }[];
  placement: Placement;
  mails: number;
  correspondents: number;
  /** The branch, run over a sample of the group's mails. Keywords catch `byKeyword` of them all, and none of `others`. */
  replay: { tried: number; drafted: number; byKeyword: number; others: number };
  monthly: Saving;
  /** The ids of received messages, and of their replies. */
  examples: [string, string][];
  /** A person has changed it, or had the model name it. */
  edited?: boolean;
  /** Once accepted: its Sort step, its category there, and the step that shows it best. */
  added?: { sort: string; category: string; step: string };
}

/** Format 1 stored only template branches. */
type StoredBranch = Omit<Branch, "route" | "reason" | "translations"> & Partial<Branch>;

export interface Rewrite {
  step: string;
  templateKey: string;
  /** The translation that people rewrite, if it is not the main text. */
  translation?: string;
  current: string;
  /** Null when their rewrites have too little in common, so that it is work for the agent. */
  template: string | null;
  changed: number;
  correspondents: number;
  /** The ids of edited drafts. */
  examples: string[];
}

/** A topic is a `category` for the mailbox's flow, or goes into the `first-flow` that is made from its history. */
export type Suggestion =
  { kind: "category" | "first-flow"; branches: StoredBranch[] } | { kind: "rewrite"; rewrite: Rewrite };

export function branchesIn(suggestion: Suggestion): Branch[] {
  if (suggestion.kind === "rewrite") return [];
  return suggestion.branches.map((branch) => ({
    route: "template",
    reason: "same-answer",
    translations: {},
    ...branch,
  }));
}

/** It holds ids, counts, and only such text as many correspondents have in common. */
export const proposals = table(
  "proposals",
  {
    id: text().primaryKey(),
    mailboxId: belongsTo(() => mailboxes).notNull(),
    /** The flow that it changes, or that accepting it made. */
    targetFlowId: text(),
    status: text().$type<"open" | "accepted" | "dismissed">().notNull(),
    decidedBy: json<Author>(),
    updatedAt: integer().notNull(),
    suggestion: json<Suggestion>().notNull(),
  },
  (proposal) => [index("proposals_mailbox").on(proposal.mailboxId)],
);

export type StoredProposal = typeof proposals.$inferSelect;

/** Which topic each answered mail is on. */
export const topicMails = table(
  "topic_mails",
  {
    messageId: belongsTo(() => messages).primaryKey(),
    replyId: text().notNull(),
    mailboxId: text().notNull(),
    /** Null for a one-off. */
    proposalId: belongsTo(() => proposals),
    /** It shaped no template and taught nothing, so a flow can fairly be tried on it. */
    heldBack: boolean().notNull(),
  },
  (mail) => [index("topic_mails_mailbox").on(mail.mailboxId), index("topic_mails_proposal").on(mail.proposalId)],
);

export const proposalSearches = table("proposal_searches", {
  mailboxId: belongsTo(() => mailboxes).primaryKey(),
  at: integer().notNull(),
  /** The earliest time for the next, unless a person asks or history is imported. */
  nextAt: integer().notNull(),
});
