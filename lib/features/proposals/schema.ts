import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Locale } from "#platform/base/languages.ts";
import { belongsTo, index, integer, json, table, text } from "#platform/db/columns.ts";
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

export interface Branch {
  name: string;
  description: string;
  keywords: string[];
  template: string;
  language: Locale;
  /** Whether it needs the order number from the mail. */
  extracts: boolean;
  lookups: { table: string; as: string; column?: string }[];
  placement: Placement;
  mails: number;
  correspondents: number;
  /** Sentences that most replies had, but with details that no variable accounts for. */
  leftOut: number;
  /** The branch, run over a sample of the group's mails. Keywords catch `byKeyword` of them all, and none of `others`. */
  replay: { tried: number; drafted: number; byKeyword: number; others: number };
  monthly: Saving;
  /** The ids of received messages, and of their replies. */
  examples: [string, string][];
}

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

export type Suggestion =
  | { kind: "category"; branches: [Branch] }
  | { kind: "first-flow"; branches: Branch[] }
  | { kind: "rewrite"; rewrite: Rewrite };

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

export const proposalSearches = table("proposal_searches", {
  mailboxId: belongsTo(() => mailboxes).primaryKey(),
  at: integer().notNull(),
  /** The earliest time for the next, unless a person asks or history is imported. */
  nextAt: integer().notNull(),
});
