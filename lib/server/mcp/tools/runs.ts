import { z } from "zod";
import type { AgentEvent } from "#features/agent/schema.ts";
import { CAUTION, fenced, pageOfItems, reasonOf } from "./concise.ts";
import { cursor, defineTool } from "./tool.ts";

export const explainRun = defineTool({
  name: "explain_run",
  description: "Tells why a mail went where it did: the run's recorded steps, its agent's tool calls, and the cost.",
  scope: "read",
  input: { run: z.string(), cursor },
  async run({ run: runId, cursor }, { perform, url }) {
    const { status, category, rung, modelCalls, cost, halt, steps } = await perform("getRunTimeline", { runId });
    const story = steps.flatMap(({ step, kind, outcome, rung, detail, set, events }): object[] => [
      { step, kind, rung, outcome, detail: fenced(detail, 500), found: fenced(set, 500) },
      ...events.flatMap((event) => {
        const text = fenced(gistOf(event), 500);
        return text ? { agent: event.type, text } : [];
      }),
    ]);
    return {
      ...{ ...CAUTION, status, category, rung, modelCalls, dollars: cost },
      stoppedBecause: "problem" in halt ? reasonOf(halt.problem) : undefined,
      ...pageOfItems(story, cursor),
      link: `${url}/runs/${runId}`,
    };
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
