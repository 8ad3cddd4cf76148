import { index, integer, real, table, text } from "#platform/db/columns.ts";

/** Every call to a model. It holds no mail text. */
export const modelCalls = table(
  "model_calls",
  {
    id: text().primaryKey(),
    at: integer().notNull(),
    /** `provider:model`. */
    model: text().notNull(),
    purpose: text().notNull(),
    mailboxId: text(),
    runId: text(),
    step: text(),
    /** `pending`, `ok`, or the code of the failure. */
    status: text().notNull(),
    inputTokens: integer(),
    outputTokens: integer(),
    /** In US dollars. Null when the price or the usage is unknown. */
    cost: real(),
    /** What counts against the caps: the cost, or else the most that it can have been. */
    charged: real().notNull(),
    latency: integer(),
  },
  (call) => [index("model_calls_at").on(call.at), index("model_calls_run").on(call.runId)],
);

export type ModelCall = typeof modelCalls.$inferSelect;

/** The sum of `charged` for each day (`2027-01-31`, in UTC), so that checking a cap reads at most 31 rows. */
export const modelSpending = table("model_spending", {
  day: text().primaryKey(),
  charged: real().notNull(),
});
