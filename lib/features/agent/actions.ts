import { and, eq, inArray } from "drizzle-orm";
import type { Store } from "#platform/db/store.ts";
import { agentEvents } from "./schema.ts";

export interface Action {
  runId: string;
  at: number;
  name: string;
  input: unknown;
  outcome: "done" | "failed" | "unclear";
}

/** The approved calls that have left in a conversation, in any of its runs, oldest first. */
export async function earlierActions(store: Store, conversationId: string): Promise<Action[]> {
  const where = (type: "started" | "result") =>
    and(eq(agentEvents.conversationId, conversationId), eq(agentEvents.type, type));
  const started = await store.db.select().from(agentEvents).where(where("started")).orderBy(agentEvents.id);
  if (started.length === 0) return [];
  const runIds = started.map(({ runId }) => runId);
  const results = await store.db
    .select()
    .from(agentEvents)
    .where(and(where("result"), inArray(agentEvents.runId, runIds)));
  const actions = new Map<string, Action>();
  for (const { runId, visit, event } of started) {
    // A rewind copies events, with their times.
    if (event.type !== "started" || actions.has(`${event.at} ${event.call}`)) continue;
    const ended = results.find(
      (row) => row.runId === runId && row.visit === visit && "call" in row.event && row.event.call === event.call,
    )?.event;
    const action = ended?.type === "result" ? ended.action : undefined;
    const outcome = action === "done" || action === "failed" ? action : "unclear";
    actions.set(`${event.at} ${event.call}`, { runId, at: event.at, name: event.name, input: event.input, outcome });
  }
  return [...actions.values()];
}
