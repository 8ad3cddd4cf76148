import { runs } from "#core/runs/schema.ts";
import { belongsTo, integer, table, text } from "#platform/db/columns.ts";

/** Runs that were still live when the exporter came to them, and how much of each it has sent. */
export const openTraces = table("open_traces", {
  runId: belongsTo(() => runs).primaryKey(),
  conversationId: text().notNull(),
  /** The run's turn at that time. */
  turn: integer().notNull(),
  steps: integer().notNull(),
  calls: integer().notNull(),
});

export type OpenTrace = typeof openTraces.$inferSelect;
