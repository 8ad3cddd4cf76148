import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { runById } from "#core/conversations/rows.ts";
import { CAUTION, cursor, fenced, pageOfItems, reasonOf } from "#core/operations/concise.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import { redoFrom } from "#core/runs/redo.ts";
import { conciseDecision, shownDecision, shownRun } from "#core/runs/shown.ts";
import { traceByRequest } from "#engine/flow/open-requests.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { notFound } from "#platform/base/errors.ts";
import { modelCalls } from "#platform/models/schema.ts";
import { eventRows, storeEvents } from "../journal.ts";
import { type AgentEvent, agentEvents } from "../schema.ts";
import { forDisplay } from "../timeline.ts";

export const getRunTimeline = defineOperation({
  summary: "Gives a run's steps, what its agent thought, called and got back, and every model call with its cost.",
  scope: "read",
  route: "GET /runs/:runId/timeline",
  assistants: true,
  input: z.object({ runId: z.string() }),
  async run({ runId }, call) {
    const { store, actor } = call;
    const run = requireVisible(actor, await runById(store, runId), "run");
    const { subject, address, runId: latest } = await visibleConversation(run.conversationId, call);
    const rows = await eventRows(store, runId);
    const steps = traceByRequest(run.state).map((entry, visit) => ({
      ...entry,
      events: rows
        .filter((row) => row.visit === visit)
        .map(({ id, event }) => ({ id, rewindable: event.type === "turn" && !event.worker, ...forDisplay(event) })),
    }));
    const calls = await store.db.select().from(modelCalls).where(eq(modelCalls.runId, runId)).orderBy(modelCalls.id);
    return {
      ...shownRun(run),
      decision: shownDecision(run),
      subject,
      address,
      isLatest: latest === runId,
      steps,
      calls,
    };
  },
  tool: {
    name: "explain_run",
    hint: "It tells why a mail went where it did.",
    arguments: { run: "runId", cursor },
    answer({ status, category, rung, modelCalls, cost, halt, decision, steps }, { run: runId, cursor }, { url }) {
      const story = steps.flatMap(({ step, kind, request, outcome, rung, detail, set, events }): object[] => [
        { step, kind, request, rung, outcome, detail: fenced(detail, 500), found: fenced(set, 500) },
        ...events.flatMap((event) => {
          const text = fenced(gistOf(event), 500);
          return text ? { agent: event.type, text } : [];
        }),
      ]);
      return {
        ...{ ...CAUTION, status, category, rung, modelCalls, dollars: cost },
        decision: conciseDecision(decision),
        stoppedBecause: "problem" in halt ? reasonOf(halt.problem) : undefined,
        ...pageOfItems(story, cursor),
        link: `${url}/runs/${runId}`,
      };
    },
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
  title: "Agent rewound",
  summary:
    "Starts a new run from just before one of the agent's turns, with a note. Earlier turns are not paid for again.",
  scope: "approve",
  route: "POST /runs/:runId/rewind",
  input: z.object({ runId: z.string(), eventId: z.string(), note: z.string().trim().max(2000).default("") }),
  audit: ({ runId, eventId }) => ({ runId, eventId }),
  async run({ runId, eventId, note }, { store, actor, author, portsFor }) {
    const { conversationId } = requireVisible(actor, await runById(store, runId), "run");
    const rows = await eventRows(store, runId);
    const turn = rows.find(({ id, event }) => id === eventId && event.type === "turn" && !event.worker);
    if (!turn) throw notFound("turn");
    const kept = rows.filter(({ visit, position }) => visit === turn.visit && position < turn.position);
    const prepare = (id: string) =>
      storeEvents(store, { id, conversationId }, turn.visit, 0, [
        ...kept.map(({ event }) => ({ ...event, spent: undefined })),
        { type: "rewind", at: Date.now(), by: author, note },
      ]);
    const redo = { runId, position: turn.visit, note: note || undefined, prepare };
    return { runId: await redoFrom(store, redo, portsFor) };
  },
});

function gistOf(event: AgentEvent): string | undefined {
  switch (event.type) {
    case "turn":
      return event.text;
    case "result":
      return `${event.name}(${JSON.stringify(event.input)}) ${event.failed ? "failed" : "gave"}: ${event.text}`;
    case "request":
      return `${event.name}(${JSON.stringify(event.input)})`;
    case "decision":
      return `${event.by.name} ${event.approved ? "agreed" : "refused"}. ${event.note ?? ""}`;
    case "review":
      return event.objections.map(({ message }) => message).join(" ");
    case "model-failure":
      return event.problem.message;
    default:
      return undefined;
  }
}
