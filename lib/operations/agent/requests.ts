import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { earlierActions } from "../../agent/actions.ts";
import { currentVisit, type EventOf, eventRows, movedOn, storeEvents } from "../../agent/journal.ts";
import { argumentChecker } from "../../agent/servers/arguments.ts";
import { authorOf } from "../../auth/actor.ts";
import { notFound, SortroomError } from "../../base/errors.ts";
import { runById } from "../../db/rows.ts";
import { agentEvents } from "../../db/schema/agent.ts";
import type { Run } from "../../db/schema/runs.ts";
import type { Store } from "../../db/store.ts";
import { resumeRun } from "../../runs/continue.ts";
import { visibleConversation } from "../inbox/views.ts";
import { type Call, defineOperation, requireVisible } from "../operation.ts";

export const getAgentRequest = defineOperation({
  summary: "Gives the tool call or the question that a conversation's agent waits on, or null.",
  scope: "read",
  route: "GET /conversations/:conversationId/request",
  agents: true,
  input: z.object({ conversationId: z.string() }),
  async run({ conversationId }, call) {
    const { store } = call;
    const { runId } = await visibleConversation(conversationId, call);
    const open = runId ? await openRequest(store, await runById(store, runId)) : undefined;
    if (!open) return { request: null };
    const { name, input, tool, reason, at } = open.event;
    const common = { id: open.id, runId: open.runId, at, reason };
    if (!tool) return { request: { ...common, kind: "question" as const, question: String(input.question) } };
    const earlier = await earlierActions(store, conversationId);
    return { request: { ...common, kind: "call" as const, name, input, ...tool, earlier } };
  },
});

const note = z.string().trim().max(2000);

export const decideToolCall = defineOperation({
  summary: "Approves a waiting tool call, as it is or with other arguments, or denies it. The agent then carries on.",
  scope: "approve",
  route: "POST /requests/:id/decide",
  input: z.object({
    id: z.string(),
    approve: z.boolean(),
    input: z.record(z.string(), z.unknown()).optional(),
    note: note.optional(),
  }),
  audit: ({ id, approve, input }) => ({ id, approve, edited: input !== undefined }),
  run: ({ id, approve, input, note }, call) =>
    decide(call, id, (request) => {
      if (!request.tool) throw notFound("tool call");
      const edited = approve && input && !isDeepStrictEqual(input, request.input) ? input : undefined;
      const details = edited && argumentChecker(request.tool.schema)(edited);
      if (!details) return { approved: approve, input: edited, note: note || undefined };
      throw new SortroomError("invalid", {
        code: "bad-tool-arguments",
        message: `The tool would not accept that: ${details}`,
        remedy: "Correct the arguments.",
        values: { details },
      });
    }),
});

export const answerAgentQuestion = defineOperation({
  summary: "Answers the agent's waiting question. The agent then carries on.",
  scope: "approve",
  route: "POST /requests/:id/answer",
  input: z.object({ id: z.string(), answer: note.min(1) }),
  audit: ({ id }) => ({ id }),
  run: ({ id, answer }, call) =>
    decide(call, id, (request) => {
      if (request.tool) throw notFound("question");
      return { approved: true, note: answer };
    }),
});

async function decide(
  { store, actor }: Call,
  id: string,
  decisionOn: (request: EventOf<"request">) => Pick<EventOf<"decision">, "approved" | "input" | "note">,
) {
  const [asked] = await store.db.select({ runId: agentEvents.runId }).from(agentEvents).where(eq(agentEvents.id, id));
  const { id: runId, mailboxId } = requireVisible(actor, asked && (await runById(store, asked.runId)), "request");
  return store.transaction(async () => {
    const run = await runById(store, runId);
    const open = await openRequest(store, run);
    if (open?.id !== id) throw movedOn();
    const decision = { call: open.event.call, by: authorOf(actor), at: Date.now(), ...decisionOn(open.event) };
    await storeEvents(store, run, open.visit, open.position + 1, [{ type: "decision", ...decision }]);
    await resumeRun(store, runId);
    return { id, runId, approved: decision.approved };
  }, mailboxId);
}

async function openRequest(store: Store, run: Run) {
  const last = run.status === "asking" ? (await eventRows(store, run.id, currentVisit(run))).at(-1) : undefined;
  return last?.event.type === "request" ? { ...last, event: last.event } : undefined;
}
