import type { LanguageModelV4CallOptions, LanguageModelV4Content } from "@ai-sdk/provider";
import type { LanguageModelMiddleware } from "ai";
import { clip } from "#platform/base/text.ts";
import { jsonIn } from "#platform/models/model.ts";
import { type Receipt, receiptOf } from "#platform/models/receipt.ts";
import { eventOn, ofType } from "./journal.ts";
import { promptFor } from "./prompt.ts";
import type { Said } from "./schema.ts";
import { withinLimits } from "./session.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";
import { hashOf } from "./transcript.ts";

const MOST_CALLS_AT_ONCE = 8;
const UNCOUNTED = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

/**
 * Puts the journal between the model and the loop. A turn is stored before any of it runs, and each step then gets
 * one open call from the journal, under the journal's id, since providers reuse theirs. So no call overtakes one that
 * waits for a person, and after a pause or a crash the turn goes on without being paid for again.
 */
export function journalled(agent: Agent): LanguageModelMiddleware {
  return {
    async wrapGenerate({ params }) {
      if (!openCall(agent)) await takeTurn(agent, params);
      const call = openCall(agent);
      const finishReason = { unified: call ? "tool-calls" : "stop", raw: undefined } as const;
      return { content: call ? [call] : [], finishReason, usage: UNCOUNTED, warnings: [] };
    },
  };
}

/** The last turn's first call that has no result, with the arguments as a person may have edited them. */
export function openCall(agent: Agent) {
  const { events } = agent.journal;
  const turn = ofType(ownEvents(agent), "turn").at(-1);
  const call = turn?.calls.find(({ id }) => !eventOn(events, "result", id));
  if (!call) return undefined;
  const edited = eventOn(events, "decision", call.id)?.input;
  const input = edited ? JSON.stringify(edited) : call.input;
  return { type: "tool-call" as const, toolCallId: call.id, toolName: call.name, input };
}

async function takeTurn(agent: Agent, params: LanguageModelV4CallOptions): Promise<void> {
  const { journal, model, worker } = agent;
  const prompt = promptFor(agent);
  const { answer, cost } = await withinLimits(agent, "agent", prompt, async ({ maxOutputTokens, ...options }) => {
    const answer = await (await model.languageModel(options)).doGenerate({ ...params, maxOutputTokens });
    return { content: answer.content, ...(receiptOf(answer) as Receipt) };
  });
  const surplus = new Set<unknown>(answer.content.filter(({ type }) => type === "tool-call").slice(MOST_CALLS_AT_ONCE));
  const parts = answer.content.filter((part) => !surplus.has(part));
  const textOf = (type: "text" | "reasoning") => parts.map((part) => (part.type === type ? part.text : "")).join("");
  const calls = parts
    .filter((part) => part.type === "tool-call")
    .map(({ toolName, input }, at) => ({ id: `${journal.events.length}.${at}`, name: clip(toolName, 100), input }));
  const original = { model: model.name, prefix: hashOf(prompt), content: parts.flatMap(saidIn) };
  const [text, reasoning] = [textOf("text").trim(), textOf("reasoning").trim()];
  await journal.append({ type: "turn", worker, text, reasoning, calls, original, ...cost });
}

function saidIn({ providerMetadata: providerOptions, ...part }: LanguageModelV4Content): Said | [] {
  if (part.type === "tool-call") return { ...part, input: jsonIn(part.input) ?? {}, providerOptions };
  const isSaid = (part.type === "text" || part.type === "reasoning") && (part.text || providerOptions);
  return isSaid ? { type: part.type, text: part.text, providerOptions } : [];
}
