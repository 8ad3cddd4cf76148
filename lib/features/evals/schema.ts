import { mailboxes } from "#core/mailboxes/schema.ts";
import { flows } from "#core/runs/schema.ts";
import type { Route } from "#engine/decision/decide.ts";
import type { Change, Effect } from "#engine/flow/effects.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Rung } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import { belongsTo, index, integer, json, primaryKey, table, text, uniqueIndex } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Usage } from "#platform/models/receipt.ts";

/** `reply` is a draft or an automatic reply. */
export const EXPECTED_OUTCOMES = ["reply", "draft", "send", "person", "done"] as const;

/** What should happen to a mail. What is missing is not checked. */
export interface Expected {
  /** Null is "none of these". */
  category?: string | null | undefined;
  /** The further requests, in any order. Null is one that no category covers; an empty list, that there are none. */
  also?: (string | null)[] | undefined;
  route?: Route | undefined;
  outcome?: (typeof EXPECTED_OUTCOMES)[number] | undefined;
  /** All that the flow does with the mail, in order. After an `unknown`, anything may follow. */
  effects?: Effect[] | undefined;
  /** The tool whose call the agent puts before a person. A dry run ends there. */
  asksFor?: string | undefined;
  /** Phrases, written like keywords. `a OR b` takes either. */
  includes?: string[] | undefined;
  excludes?: string[] | undefined;
  /** The tools that the agent has reason to call. Any other call is needless. */
  tools?: string[] | undefined;
  /** More model calls than this are needless. */
  maxCalls?: number | undefined;
}

export interface Miss {
  check: "category" | "also" | "route" | "outcome" | "effects" | "asksFor" | "includes" | "excludes" | "answer";
  expected: string | null;
  got: string | null;
}

export interface CaseResult {
  /** `error`: the model could not be asked, so the case says nothing about it. */
  verdict: "passed" | "failed" | "error";
  misses: Miss[];
  category: string | null;
  /** The further requests, the route and the reason for it. Missing in format 1, and where no decision was reached. */
  also?: (string | null)[];
  route?: Route;
  why?: Phrase;
  outcome: "draft" | "send" | "person" | "done";
  rung: Rung;
  reply: string | null;
  /** What the flow did, and how that differs from what was expected. Both are missing in format 1. */
  effects?: Effect[];
  changes?: Change[];
  /** Why the model failed, or why the mail went to a person. */
  problem: Problem | null;
  /** The flow's steps, and the tools that the agent called. */
  path: string[];
  tools: string[];
  needlessCalls: number;
  usage: Usage;
  /** Milliseconds spent waiting for the model. */
  latency: number;
}

export const evalCases = table(
  "eval_cases",
  {
    id: text().primaryKey(),
    flowId: belongsTo(() => flows).notNull(),
    /** Null for a case from a file. */
    mailboxId: belongsTo(() => mailboxes),
    conversationId: text(),
    messageId: text(),
    address: text().notNull(),
    /** Names the mail, so that saving or importing it again changes the case and adds none. */
    key: text().notNull(),
    name: text().notNull(),
    source: text().$type<"saved" | "correction" | "file">().notNull(),
    author: json<Author>().notNull(),
    /** The time at which the mail is handled. */
    receivedAt: integer().notNull(),
    expected: json<Expected>().notNull(),
    /** What was unanswered before `mail`, oldest first. */
    earlier: json<Mail[]>().notNull(),
    mail: json<Mail>().notNull(),
  },
  (one) => [uniqueIndex("eval_cases_key").on(one.flowId, one.key), index("eval_cases_address").on(one.address)],
);

export type EvalCase = typeof evalCases.$inferSelect;

export const evalRuns = table("eval_runs", {
  id: text().primaryKey(),
  flowId: belongsTo(() => flows).notNull(),
  /** Null for the flow's draft. */
  version: integer(),
  /** `provider:model`. Null when none was set. */
  model: text(),
  baseUrl: text(),
  status: text().$type<"running" | "done" | "stopped">().notNull(),
  /** Why it stopped by itself. */
  problem: json<Problem>(),
  author: json<Author>().notNull(),
  createdAt: integer().notNull(),
  definition: json<Flow>().notNull(),
});

export type EvalRun = typeof evalRuns.$inferSelect;

export const evalResults = table(
  "eval_results",
  {
    evalRunId: belongsTo(() => evalRuns).notNull(),
    caseId: belongsTo(() => evalCases).notNull(),
    flowId: text().notNull(),
    mailboxId: belongsTo(() => mailboxes),
    conversationId: text(),
    address: text().notNull(),
    /** Null until the case has run. */
    result: json<CaseResult>(),
  },
  (one) => [primaryKey({ columns: [one.evalRunId, one.caseId] }), index("eval_results_case").on(one.caseId)],
);
