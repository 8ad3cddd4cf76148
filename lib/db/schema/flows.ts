import type { Problem } from "../../base/errors.ts";
import type { Flow } from "../../flow/flow.ts";
import type { RecordedAnswer, Tally } from "../../flow/routes.ts";
import { boolean, integer, json, primaryKey, real, table, text, uniqueIndex } from "../columns.ts";
import type { Author } from "./system.ts";

export const flows = table("flows", {
  id: text().primaryKey(),
  name: text().notNull(),
  /** The version that new mail runs on. */
  publishedVersionId: text(),
  /** Whose it is while no mailbox uses it, or while it is shared. Null leaves it to those who see every mailbox. */
  homeMailboxIds: json<string[]>(),
  /** Every mailbox's people may read, copy and use it. */
  shared: boolean().notNull().default(false),
  createdAt: integer().notNull(),
});

/** Never changed once written, so a waiting run finishes on the version it began with. */
export const flowVersions = table(
  "flow_versions",
  {
    id: text().primaryKey(),
    flowId: text().notNull(),
    number: integer().notNull(),
    definition: json<Flow>().notNull(),
    author: json<Author>().notNull(),
    createdAt: integer().notNull(),
  },
  (version) => [uniqueIndex("flow_versions_number").on(version.flowId, version.number)],
);

/** `kept` marks an assistant's change that a person has reviewed and kept. */
export type DraftEditor = Author & { kept?: true };

/** The draft is the highest revision. Earlier ones are kept as the common ground on which edits are merged. */
export const flowDrafts = table(
  "flow_drafts",
  {
    flowId: text().notNull(),
    revision: integer().notNull(),
    author: json<Author>().notNull(),
    savedAt: integer().notNull(),
    /** For each step that differs from the published version, and `NAME_AND_START`, who changed it; the latest last. */
    editors: json<Record<string, DraftEditor[]>>().notNull(),
    definition: json<Flow>().notNull(),
  },
  (draft) => [primaryKey({ columns: [draft.flowId, draft.revision] })],
);

export type FlowDraft = typeof flowDrafts.$inferSelect;

/** It holds ids and counts, and nothing from any mail. */
export const replays = table("replays", {
  id: text().primaryKey(),
  flowId: text().notNull(),
  revision: integer().notNull(),
  /** The published version that the draft is compared with. */
  versionId: text(),
  mailboxIds: json<string[]>().notNull(),
  status: text().$type<"running" | "done" | "stopped">().notNull(),
  total: integer().notNull(),
  /** How many new calls a person allowed. */
  allowedCalls: integer().notNull(),
  /** The last mail that was replayed; the newest comes first. */
  cursor: json<{ receivedAt: number; id: string }>(),
  problem: json<Problem>(),
  createdAt: integer().notNull(),
  tally: json<Tally>().notNull(),
  definition: json<Flow>().notNull(),
});

export type Replay = typeof replays.$inferSelect;

/** Answers that a replay paid for, so that the next one need not. */
export const replayAnswers = table(
  "replay_answers",
  {
    conversationId: text().notNull(),
    messageId: text().notNull(),
    question: text().notNull(),
    answer: json<RecordedAnswer>().notNull(),
  },
  (answer) => [primaryKey({ columns: [answer.conversationId, answer.messageId, answer.question] })],
);

/** The latest import of each mailbox's history. */
export const historyImports = table("history_imports", {
  mailboxId: text().primaryKey(),
  id: text().notNull(),
  status: text().$type<"running" | "done" | "failed">().notNull(),
  mails: integer().notNull(),
  /** Mails that were too large or could not be read. */
  skipped: integer().notNull(),
  /** From 0 to 1. */
  share: real().notNull(),
  problem: json<Problem>(),
  updatedAt: integer().notNull(),
});
