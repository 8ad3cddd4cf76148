import type { ModelMessage, ToolResultPart } from "ai";
import { untrusted } from "#engine/mail/for-models.ts";
import { shortHash } from "#platform/base/hash.ts";
import { jsonIn } from "#platform/models/model.ts";
import { clipTokens, estimateTokens, firstTokens } from "#platform/models/tokens.ts";
import { type EventOf, eventOn, ofType } from "./journal.ts";
import { NO_CALL } from "./limits.ts";
import type { Said } from "./schema.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";

/** The share of the context that one result, or one page of it, may take. */
export const RESULT_SHARE = 0.12;
const SHORTEST_EXCERPT = 40;
const PER_CALL_TOKENS = 120;

type Turn = EventOf<"turn">;

/** The turns that no summary stands in for. */
export function liveTurns(agent: Agent): Turn[] {
  const through = ofType(ownEvents(agent), "summary").at(-1)?.through ?? -1;
  return ofType(ownEvents(agent, through + 1), "turn");
}

export function hashOf(prompt: object): string {
  return shortHash(JSON.stringify(prompt));
}

/** A turn and its results, cut so that on its own it fits into `room` tokens. `prefix` is the hash of what precedes it. */
export function turnMessages(agent: Agent, turn: Turn, room: number, prefix?: string): ModelMessage[] {
  const whole = turn.original?.model === agent.model.name ? turn.original.content : plainParts(turn);
  const fits = estimateTokens(whole) < room / 2;
  // Anthropic refuses its thinking once that, or anything before it, has changed.
  const unchanged = fits && turn.original?.prefix === prefix;
  const content = whole
    .filter((part) => unchanged || part.type !== "reasoning" || !part.providerOptions?.anthropic)
    .map((part) => (fits ? part : shortened(part, room / 2 / whole.length)))
    // Servers refuse a history that holds a malformed name.
    .map((part) => (part.type === "tool-call" ? { ...part, toolName: wellFormed(part.toolName) } : part));
  const calls = content.filter((part) => part.type === "tool-call");
  if (calls.length === 0) {
    // Mistral refuses an empty message, and also a user's straight after a tool's.
    const said: ModelMessage = { role: "assistant", content: turn.text ? content : "…" };
    return [said, { role: "user", content: NO_CALL }];
  }
  const perCall = (room - estimateTokens(content)) / calls.length - PER_CALL_TOKENS;
  const most = Math.max(SHORTEST_EXCERPT, Math.floor(Math.min(perCall, agent.settings.limits.context * RESULT_SHARE)));
  const results = calls.map(({ toolCallId, toolName }, at): ToolResultPart => {
    const result = eventOn(agent.journal.events, "result", turn.calls[at]?.id);
    const value = result ? excerptOf(result, most) : "Not run.";
    const output = { type: result?.failed ? "error-text" : "text", value } as const;
    return { type: "tool-result", toolCallId, toolName, output };
  });
  return [
    { role: "assistant", content },
    { role: "tool", content: results },
  ];
}

/** For a model that did not write the turn. Mistral wants ids of nine letters or digits. */
function plainParts({ text, calls }: Turn): Said[] {
  const made = calls.map(({ id, name, input }): Said => {
    return { type: "tool-call", toolCallId: shortHash(id).slice(-9), toolName: name, input: jsonIn(input) ?? {} };
  });
  return text ? [{ type: "text", text }, ...made] : made;
}

function shortened(part: Said, tokens: number): Said {
  if (part.type !== "tool-call") return { ...part, text: clipTokens(part.text, Math.max(1, Math.floor(tokens))) };
  return estimateTokens(part.input) < tokens ? part : { ...part, input: { tooLongToRepeat: true } };
}

function wellFormed(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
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
