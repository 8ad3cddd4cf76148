import { z } from "zod";
import { skill } from "../instructions.ts";
import { PAGE_ITEMS, timeOf } from "./concise.ts";
import { defineTool } from "./tool.ts";

export const agentOnboarding = defineTool({
  name: "agent_onboarding",
  description: "Returns a short skill to keep: how to work in Sortroom. Call it once.",
  scope: "read",
  input: {},
  run: async (_input, { url }) => skill(url),
});

export const readInsights = defineTool({
  name: "read_insights",
  description:
    "Gives recorded figures for the last `days` (30): mail by rung and category, approvals, reply times and cost in dollars. Null means unknown.",
  scope: "read",
  input: { days: z.int().optional() },
  async run({ days }, { perform, url }) {
    const { from, to, complete, total, categories, waiting } = await perform("getInsights", { days });
    const earned = await perform("listEarnedSending", {});
    return {
      ...{ from, to, stillCounting: !complete, ...total },
      categories: categories.slice(0, PAGE_ITEMS).map(({ category, mails, cost }) => ({ category, mails, cost })),
      waitingLongest: waiting.oldest.map(({ conversationId, since }) => ({
        conversation: conversationId,
        since: since && timeOf(since),
      })),
      openProposals: (await perform("listProposals", {})).total,
      templatesReadyToSendThemselves: earned.items
        .filter(({ rungs }) => rungs.some(({ status }) => status === "ready"))
        .map(({ step }) => step),
      link: `${url}/insights`,
    };
  },
});
