import { messages } from "#core/conversations/schema.ts";
import { flows } from "#core/runs/schema.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";
import type { RecordedAnswer, Tally } from "./routes.ts";

/** It holds ids and counts, and nothing from any mail. */
export const replays = table("replays", {
  id: text().primaryKey(),
  flowId: belongsTo(() => flows).notNull(),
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
    messageId: belongsTo(() => messages).notNull(),
    question: text().notNull(),
    answer: json<RecordedAnswer>().notNull(),
  },
  (answer) => [
    primaryKey({ columns: [answer.conversationId, answer.messageId, answer.question] }),
    index("replay_answers_message").on(answer.messageId),
  ],
);
