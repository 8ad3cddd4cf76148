import type { Rung } from "../../steps/step.ts";
import { index, integer, json, primaryKey, table, text } from "../columns.ts";
import type { Author } from "./system.ts";

/** Figures that add up, by name. lib/insights/reports/counts.ts lists the names. */
export type Counts = Record<string, number>;

/** A day is `2027-01-31` in the mailbox's time zone. The sums hold nobody's data, and outlive the mail. */
export const dailyCounts = table(
  "daily_counts",
  { mailboxId: text().notNull(), day: text().notNull(), counts: json<Counts>().notNull() },
  (row) => [primaryKey({ columns: [row.mailboxId, row.day] })],
);

/** What each conversation has added to `daily_counts`, so that counting it again adds only the difference. */
export const countedConversations = table("counted_conversations", {
  conversationId: text().primaryKey(),
  /** The newest message or run that was counted. */
  newest: text().notNull(),
  days: json<Record<string, Counts>>().notNull(),
});

/** Conversations that change, or may yet change, with no new message or run to show for it. */
export const recounts = table(
  "recounts",
  { id: text().primaryKey(), conversationId: text().notNull(), dueAt: integer().notNull() },
  (recount) => [index("recounts_due").on(recount.dueAt)],
);

/** The last id that counting has passed in each of its walks. */
export const countingCursors = table("counting_cursors", { name: text().primaryKey(), after: text().notNull() });

export type DemotionReason = "rejected" | "corrected" | "edited" | "rate" | "person";

/** A way through a flow, with no names of steps or categories in it. lib/insights/earned/legs.ts makes the facts. */
export interface Way {
  /** The replies and waits that come first. */
  after: string[];
  /** From each list, one fact must hold for the mail. */
  needs: string[][];
  /** Other categories' keywords, which kept mail off it. */
  without: string[];
}

export type PromotedWay = Way & { promotedAt: number };

/** A template's leave to send itself when reached on one rung, by certain ways. The row stays after a demotion, to say why. */
export const promotions = table(
  "promotions",
  {
    flowId: text().notNull(),
    /** Its name when the row was written. */
    step: text().notNull(),
    rung: text().$type<Rung>().notNull(),
    templateKey: text().notNull(),
    /** The number of the version that was published at the time. */
    version: integer().notNull(),
    promotedBy: json<Author>().notNull(),
    promotedAt: integer().notNull(),
    demotedAt: integer(),
    reason: text().$type<DemotionReason>(),
    /** Only drafts made from this time on are evidence: a template that failed must earn its place again. */
    countsFrom: integer().notNull(),
    /** Null in format 1, until they are read from the drafts that earned the promotion. */
    ways: json<PromotedWay[]>(),
  },
  (promotion) => [primaryKey({ columns: [promotion.flowId, promotion.step, promotion.rung] })],
);

export type Promotion = typeof promotions.$inferSelect & { ways: PromotedWay[] };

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
  language: "en" | "cs";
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
    mailboxId: text().notNull(),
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
  mailboxId: text().primaryKey(),
  at: integer().notNull(),
  /** The earliest time for the next, unless a person asks or history is imported. */
  nextAt: integer().notNull(),
});
