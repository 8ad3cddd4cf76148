import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { eventRows, storeEvents } from "../../agent/journal.ts";
import { forDisplay } from "../../agent/timeline.ts";
import { authorOf } from "../../auth/actor.ts";
import { notFound } from "../../base/errors.ts";
import { runById } from "../../db/rows.ts";
import { agentEvents } from "../../db/schema/agent.ts";
import { modelCalls } from "../../db/schema/models.ts";
import { redoFrom } from "../../runs/redo.ts";
import { portsFor } from "../../worker/ports.ts";
import { visibleConversation } from "../inbox/views.ts";
import { defineOperation, requireVisible } from "../operation.ts";

export const getRunTimeline = defineOperation({
  summary: "Gives a run's steps, what its agent thought, called and got back, and every model call with its cost.",
  scope: "read",
  route: "GET /runs/:runId/timeline",
  agents: true,
  input: z.object({ runId: z.string() }),
  async run({ runId }, { store, actor }) {
    const { state, ...run } = requireVisible(actor, await runById(store, runId), "run");
    const { subject, address, runId: latest } = await visibleConversation(run.conversationId, { store, actor });
    const rows = await eventRows(store, runId);
    const steps = state.trace.map((entry, visit) => ({
      ...entry,
      events: rows
        .filter((row) => row.visit === visit)
        .map(({ id, event }) => ({ id, rewindable: event.type === "turn" && !event.worker, ...forDisplay(event) })),
    }));
    const calls = await store.db.select().from(modelCalls).where(eq(modelCalls.runId, runId)).orderBy(modelCalls.id);
    return { ...run, subject, address, isLatest: latest === runId, steps, calls };
  },
});

export const getToolResult = defineOperation({
  summary: "Gives the whole of a tool's result, which the timeline cuts short.",
  scope: "read",
  input: z.object({ runId: z.string(), eventId: z.string() }),
  async run({ runId, eventId }, { store, actor }) {
    requireVisible(actor, await runById(store, runId), "run");
    const [row] = await store.db
      .select()
      .from(agentEvents)
      .where(and(eq(agentEvents.id, eventId), eq(agentEvents.runId, runId)));
    if (row?.event.type !== "result") throw notFound("result");
    return { text: row.event.text };
  },
});

export const rewindAgent = defineOperation({
  summary:
    "Starts a new run from just before one of the agent's turns, with a note. Earlier turns are not paid for again.",
  scope: "approve",
  route: "POST /runs/:runId/rewind",
  input: z.object({ runId: z.string(), eventId: z.string(), note: z.string().trim().max(2000).default("") }),
  audit: ({ runId, eventId }) => ({ runId, eventId }),
  async run({ runId, eventId, note }, { store, actor }) {
    const { conversationId } = requireVisible(actor, await runById(store, runId), "run");
    const rows = await eventRows(store, runId);
    const turn = rows.find(({ id, event }) => id === eventId && event.type === "turn" && !event.worker);
    if (!turn) throw notFound("turn");
    const kept = rows.filter(({ visit, position }) => visit === turn.visit && position < turn.position);
    const prepare = (id: string) =>
      storeEvents(store, { id, conversationId }, turn.visit, 0, [
        ...kept.map(({ event }) => ({ ...event, spent: undefined })),
        { type: "rewind", at: Date.now(), by: authorOf(actor), note },
      ]);
    const redo = { runId, position: turn.visit, note: note || undefined, prepare };
    return { runId: await redoFrom(store, redo, portsFor(store)) };
  },
});
