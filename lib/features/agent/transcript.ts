import type { LanguageModelV4Prompt } from "@ai-sdk/provider";
import { untrusted } from "#engine/mail/for-models.ts";
import { jsonIn } from "#platform/models/model.ts";
import { type EventOf, ofType } from "./journal.ts";
import { NO_CALL } from "./limits.ts";
import { clipTokens, estimateTokens, firstTokens } from "./tokens.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";

/** The share of the context that one result, or one page of it, may take. */
export const RESULT_SHARE = 0.12;
const SHORTEST_EXCERPT = 40;
const PER_CALL_TOKENS = 120;

/** The turns that no summary stands in for. */
export function liveTurns(agent: Agent): EventOf<"turn">[] {
  const through = ofType(ownEvents(agent), "summary").at(-1)?.through ?? -1;
  return ofType(ownEvents(agent, through + 1), "turn");
}

/** A turn and its results, cut so that on its own it fits into `room` tokens. */
export function turnMessages(agent: Agent, { text, calls }: EventOf<"turn">, room: number): LanguageModelV4Prompt {
  const said = text ? [{ type: "text" as const, text: clipTokens(text, 150) }] : [];
  if (calls.length === 0) {
    const nudge = { role: "user" as const, content: [{ type: "text" as const, text: NO_CALL }] };
    return said.length > 0 ? [{ role: "assistant", content: said }, nudge] : [nudge];
  }
  const perCall = (room - estimateTokens(said)) / calls.length - PER_CALL_TOKENS;
  const results = ofType(agent.journal.events, "result");
  const parts = calls.map(({ id, name, input: written }) => {
    // Servers refuse a history that holds a malformed name or arguments.
    const named = {
      toolCallId: `call_${id.replace(".", "_")}`,
      toolName: name.replace(/[^\w-]/g, "_").slice(0, 64) || "_",
    };
    const input = estimateTokens(written) < perCall / 2 ? (jsonIn(written) ?? {}) : { tooLongToRepeat: true };
    const most = Math.min(perCall - estimateTokens(input), agent.settings.limits.context * RESULT_SHARE);
    const result = results.find(({ call }) => call === id);
    const value = result ? excerptOf(result, Math.max(SHORTEST_EXCERPT, Math.floor(most))) : "Not run.";
    return { named, input, output: { type: result?.failed ? ("error-text" as const) : ("text" as const), value } };
  });
  return [
    {
      role: "assistant",
      content: [...said, ...parts.map(({ named, input }) => ({ type: "tool-call" as const, ...named, input }))],
    },
    { role: "tool", content: parts.map(({ named, output }) => ({ type: "tool-result", ...named, output })) },
  ];
}

/** A large result stays in the journal, and the model gets its start and a reference. */
function excerptOf({ call, text, trusted, failed }: EventOf<"result">, tokens: number): string {
  const start = firstTokens(text, tokens);
  const rest =
    start.length < text.length
      ? `\nThat is ${start.length} of ${text.length} characters. read_result gives more of r${call}.`
      : "";
  return `${failed ? "Error" : `r${call}`}: ${trusted ? start : untrusted(start)}${rest}`;
}
