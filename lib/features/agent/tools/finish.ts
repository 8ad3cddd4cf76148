import { tool } from "ai";
import { z } from "zod";
import { clip, oneLine } from "#platform/base/text.ts";
import { after, eventOn, ofType } from "../journal.ts";
import { failuresIn } from "../limits.ts";
import { codeWarnings, criticise, NOT_REVIEWED } from "../review.ts";
import { type Agent, argumentsOf, type Output, ToolFailure, traits } from "./tool.ts";

const MOST_SOURCES = 8;

export const proposeReply = tool({
  description: "Ends your work with a draft: the body only, as plain text in the mail's language, with no signature.",
  ...traits({ kind: "own" }),
  inputSchema: argumentsOf({
    text: z.string().trim().min(1).max(20_000),
    reason: z.string().default("").describe("One sentence for the approver"),
  }),
  async execute({ text: written, reason }, { toolCallId, context: { agent } }): Promise<Output> {
    const text = written.replace(/(?![\n\t])\p{Cc}/gu, "").toWellFormed();
    const objections = await criticise(agent, toolCallId, text);
    if (objections?.length && mayRevise(agent)) {
      const said = objections.map(({ message }) => message).join(" ");
      throw new ToolFailure(`A reviewer objects. ${said} Correct the draft, or hand over.`);
    }
    const all = ofType(agent.journal.events, "result").flatMap(({ sources = [] }) => sources);
    const notes = {
      reason: clip(oneLine(reason), 500),
      sources: [...new Map(all.map((source) => [source.title + source.excerpt, source])).values()].slice(-MOST_SOURCES),
      warnings: [...(objections ?? [NOT_REVIEWED]), ...codeWarnings(agent, text)],
    };
    return { text: "Proposed.", trusted: true, ending: { draft: { text, notes } } };
  },
});

/** Once, and only with a turn to spare. Otherwise the draft goes to the inbox with the objections on it. */
function mayRevise({ journal, settings }: Agent): boolean {
  const events = after(journal.events, "rewind");
  const first = ofType(events, "review").length === 1;
  return first && failuresIn(events).length < 2 && ofType(events, "turn").length < settings.limits.steps;
}

export const handOver = tool({
  description: "Ends your work with no draft, when you do not know the answer or a person should deal with it.",
  ...traits({ kind: "own" }),
  inputSchema: argumentsOf({ reason: z.string().min(1) }),
  async execute(input): Promise<Output> {
    const reason = clip(oneLine(input.reason), 500);
    const problem = {
      code: "agent-does-not-know",
      message: `The agent does not know the answer: ${reason}`,
      remedy: "Write the reply yourself, or redo it with a note.",
      values: { reason },
    };
    return { text: "Handed over.", trusted: true, ending: { problem } };
  },
});

export const askColleague = tool({
  description: "Asks a colleague (not the customer) one question that no tool can answer, and waits for the answer.",
  ...traits({ kind: "question" }),
  inputSchema: argumentsOf({ question: z.string().min(1).max(1000) }),
  async execute(_input, { toolCallId, context: { agent } }): Promise<Output> {
    const answer = eventOn(agent.journal.events, "decision", toolCallId)?.note;
    return { text: `A colleague read your question. They say: ${answer}`, trusted: true, evidence: true };
  },
});
