import { tool } from "ai";
import { z } from "zod";
import { untrusted } from "#engine/mail/for-models.ts";
import { work } from "../loop.ts";
import { argumentsOf, type Output, toolsWhere, traits } from "./tool.ts";

const ALSO_FOR_WORKERS = ["find_tools", "read_result", "run_script"];

/** A worker writes to the agent's journal, and so shares its limits and its checkpoints. */
export const delegate = tool({
  description:
    "Hands one separate request from the mail to a worker, which can only read, and returns what it found. It does not see the mail, so give it every detail.",
  ...traits({ kind: "own" }),
  inputSchema: argumentsOf({ task: z.string().min(1).max(2000) }),
  async execute({ task }, { toolCallId, context: { agent } }): Promise<Output> {
    const ending = await work({
      ...agent,
      worker: toolCallId,
      tools: toolsWhere(agent.tools, ({ kind }, name) => kind === "read" || ALSO_FOR_WORKERS.includes(name)),
      briefing: {
        instructions:
          "You research one question for a colleague who is answering a customer's e-mail. Use the tools, then answer in a few plain sentences with the exact facts, or say that you found none.",
        task: `The question:\n${untrusted(task)}`,
      },
    });
    return { text: ("draft" in ending && ending.draft.text) || "The worker found nothing." };
  },
});
