import { z } from "zod";
import { runById } from "#core/conversations/rows.ts";
import { type Call, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { restoreWarning } from "#core/outbox/restore-gap.ts";
import { makeDecision } from "#features/inbox/held-decisions.ts";
import { undoable } from "#features/inbox/operations/drafts.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { earlierActions } from "../actions.ts";
import { openRequest, type RequestDecision, runThatAsked } from "../agent-requests.ts";

export const getAgentRequest = defineOperation({
  summary: "Gives the tool call or the question that a conversation's agent waits on, or null.",
  scope: "read",
  route: "GET /conversations/:conversationId/request",
  assistants: true,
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
    const warning = await restoreWarning(store, at);
    return { request: { ...common, kind: "call" as const, name, input, ...tool, earlier, warning } };
  },
});

const note = z.string().trim().max(2000);

export const decideToolCall = defineOperation({
  title: "Tool call decided",
  summary: "Approves a waiting tool call, as it is or with other arguments, or denies it. The agent then carries on.",
  scope: "approve",
  largeBody: true,
  route: "POST /requests/:id/decide",
  input: z.object({
    id: z.string(),
    approve: z.boolean(),
    input: z.record(z.string(), z.unknown()).optional(),
    note: note.optional(),
    undoable,
  }),
  audit: ({ id, approve, input }) => ({ id, approve, edited: input !== undefined }),
  run: ({ undoable, ...decision }, call) => decide(call, { type: "call", ...decision }, undoable),
});

export const answerAgentQuestion = defineOperation({
  title: "Agent's question answered",
  summary: "Answers the agent's waiting question. The agent then carries on.",
  scope: "approve",
  route: "POST /requests/:id/answer",
  input: z.object({ id: z.string(), answer: note.min(1), undoable }),
  audit: ({ id }) => ({ id }),
  run: ({ undoable, ...decision }, call) => decide(call, { type: "answer", ...decision }, undoable),
});

async function decide({ store, actor, author }: Call, decision: RequestDecision, undoable?: boolean) {
  const run = requireVisible(actor, await runThatAsked(store, decision.id), "request");
  await makeDecision(store, run, decision, { by: author, undoable });
  return { id: decision.id, runId: run.id, approved: decision.type === "answer" || decision.approve };
}
