import { tool } from "ai";
import { z } from "zod";
import type { TakeOver } from "#engine/steps/agent.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { after, eventOn, ofType } from "../journal.ts";
import { failuresIn } from "../limits.ts";
import { codeWarnings, criticise, NOT_REVIEWED } from "../review.ts";
import { type Claimed, partOfReply } from "../take-over.ts";
import { type Agent, argumentsOf, type Output, ToolFailure, traits } from "./tool.ts";

const MOST_SOURCES = 8;

/** An agent that takes over also says how much of the mail its text covers. */
export function proposeReply(takeOver: TakeOver | undefined) {
  const place = z
    .int()
    .min(1)
    .max(takeOver?.decision.requests.length ?? 1);
  const leftOpen = z.array(place).optional().describe("The numbers of the requests that you did not answer");
  const replaces = z.boolean().optional().describe("Your text goes in place of the reply so far");
  return tool({
    description: "Ends your work with a draft: the body only, as plain text in the mail's language, with no signature.",
    ...traits({ kind: "own" }),
    inputSchema: argumentsOf({
      text: z.string().trim().min(1).max(20_000),
      reason: z.string().default("").describe("One sentence for the approver"),
      ...(takeOver && { leftOpen }),
      ...(takeOver?.written && { replaces }),
    }),
    execute: (input, { toolCallId, context }) =>
      propose(context.agent, toolCallId, input as Claimed & { reason: string }),
  });
}

async function propose(agent: Agent, call: string, claimed: Claimed & { reason: string }): Promise<Output> {
  const { context, journal } = agent;
  const { takeOver } = context;
  const text = claimed.text.replace(/(?![\n\t])\p{Cc}/gu, "").toWellFormed();
  const part = takeOver && partOfReply(takeOver, { ...claimed, text }, context.mail.replyTo?.name ?? "");
  const whole = part?.whole ?? text;
  const objections = await criticise(agent, call, whole, part?.coverage.leftOpen ?? []);
  if (objections?.length && mayRevise(agent)) {
    const said = objections.map(({ message }) => message).join(" ");
    throw new ToolFailure(`A reviewer objects. ${said} Correct the draft, or hand over.`);
  }
  // The critic does not say which request it misses, so none of the agent's counts as answered.
  const inDoubt = part && objections?.some(({ code }) => code === "draft-incomplete");
  const results = ofType(journal.events, "result");
  const sources = results.flatMap(({ sources = [] }) => sources);
  const branches = results.flatMap(({ branch }) => branch ?? []);
  const templates = [...new Set(branches.flatMap(({ templateKey }) => templateKey ?? []))];
  const draft = {
    text: part?.text ?? text,
    notes: {
      reason: clip(oneLine(claimed.reason), 500),
      sources: [...new Map(sources.map((source) => [source.title + source.excerpt, source])).values()].slice(
        -MOST_SOURCES,
      ),
      warnings: [...(objections ?? [NOT_REVIEWED]), ...codeWarnings(agent, whole)],
      ...(templates.length > 0 && { templates }),
    },
    ...(part && {
      coverage: inDoubt ? { ...part.coverage, leftOpen: part.owed } : part.coverage,
      attachments: [...new Set(branches.flatMap(({ attachments }) => attachments))],
      followUps: branches.flatMap(({ followUps }) => followUps),
    }),
  };
  return { text: "Proposed.", trusted: true, ending: { draft } };
}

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
