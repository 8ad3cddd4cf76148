import { z } from "zod";
import { runById } from "#core/conversations/rows.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import * as agent from "#core/runs/give-to-agent.ts";
import { settleRequests } from "#core/runs/requests.ts";
import { recountSoon } from "#features/reports/recount.ts";
import { decideNow } from "../held-decisions.ts";
import { shownConversation } from "./views.ts";

export const settleRequest = defineOperation({
  title: "Request settled or reopened",
  summary:
    "Settles one open request of a conversation's latest run, or opens it again. An answered mail is done when none is open.",
  scope: "approve",
  route: "POST /runs/:id/requests/:place",
  input: z.object({
    id: z.string().describe("The run"),
    place: z.coerce.number().int().min(0).describe("Its place among the decision's `requests`, from 0"),
    settled: z.boolean().default(true),
  }),
  audit: (input) => input,
  async run({ id, place, settled }, call) {
    const { store, actor, author } = call;
    const run = requireVisible(actor, await runById(store, id), "run");
    await decideNow(store, run, author, () => settleRequests(store, id, [place], settled));
    await recountSoon(store, run.conversationId);
    return shownConversation(run.conversationId, call);
  },
});

export const giveToAgent = defineOperation({
  title: "Mail given to the agent",
  summary:
    "Has the agent take over from a conversation's latest run, with a note. No step runs again, and a waiting reply becomes stale.",
  scope: "approve",
  route: "POST /runs/:id/agent",
  input: z.object({ id: z.string().describe("The run"), note: z.string().trim().max(4000).optional() }),
  audit: ({ id }) => ({ id }),
  async run({ id, note }, call) {
    const { conversationId } = requireVisible(call.actor, await runById(call.store, id), "run");
    await agent.giveToAgent(call.store, id, note || undefined, call.portsFor);
    return shownConversation(conversationId, call);
  },
});
