import type { AgentSettings } from "#engine/steps/agent.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { SECOND } from "#platform/base/time.ts";
import { after, eventOn, ofType } from "./journal.ts";
import type { AgentEvent } from "./schema.ts";

type Limits = AgentSettings["limits"];

const MOST_FAILURES = 3;
const LONGEST_ANSWER = 4000;
const SHORTEST_ANSWER = 200;
const TOOL_TIMEOUT = 30 * SECOND;

export const NO_CALL = "Answer with a tool call: propose_reply if you have the reply, or hand_over if you do not know.";

/** Throws unless the model may take another turn. Workers count too, and a rewind starts afresh. */
export function checkProgress(limits: Limits, events: AgentEvent[]): void {
  const failures = failuresIn(after(events, "rewind"));
  if (failures.length >= MOST_FAILURES) {
    const details = failures.map((failure) => clip(oneLine(failure), 160)).join(" · ");
    throw new SortroomError("limit", {
      code: "agent-failed",
      message: `The agent gave up after ${MOST_FAILURES} failed attempts: ${details}`,
      remedy: "Write the reply yourself, or rewind the run and add a note.",
      values: { details },
    });
  }
  if (ofType(after(events, "rewind"), "turn").length >= limits.steps) throw reached("steps", limits);
}

/** What the next model call may use. Throws if that is too little. */
export function allowance(limits: Limits, events: AgentEvent[], promptTokens: number) {
  const tokens = limits.tokens - total(events, ({ spent }) => spent?.tokens) - promptTokens;
  if (tokens < SHORTEST_ANSWER) throw reached("tokens", limits);
  return {
    timeout: timeLeft(limits, events),
    maxOutputTokens: Math.min(LONGEST_ANSWER, tokens),
    permit(dollars: number) {
      if (total(events, ({ spent }) => spent?.charged) + dollars > limits.dollars) throw reached("dollars", limits);
    },
  };
}

/** A call that a person approved gets its whole time, since cutting it short would leave its outcome unclear. */
export function toolTimeout(limits: Limits, events: AgentEvent[], call: string): number {
  return eventOn(events, "decision", call) ? TOOL_TIMEOUT : Math.min(TOOL_TIMEOUT, timeLeft(limits, events));
}

/** In milliseconds; throws when none is left. Time spent waiting for a person or for a turn does not count. */
function timeLeft(limits: Limits, events: AgentEvent[]): number {
  const left = limits.seconds * SECOND - total(events, ({ latency }) => latency);
  if (left <= 0) throw reached("seconds", limits);
  return left;
}

/** One for each turn that went wrong, however many calls it held. */
export function failuresIn(events: AgentEvent[]): string[] {
  return ofType(events, "turn").flatMap(({ calls, worker }) => {
    if (calls.length === 0) return worker ? [] : "It answered without calling a tool.";
    const result = calls.map(({ id }) => eventOn(events, "result", id)).find((one) => one?.failed);
    return result ? `${result.name}: ${result.text}` : [];
  });
}

function total(events: AgentEvent[], amount: (event: AgentEvent) => number | undefined): number {
  return after(events, "rewind").reduce((sum, event) => sum + (amount(event) ?? 0), 0);
}

function reached(unit: Exclude<keyof Limits, "context">, limits: Limits): SortroomError {
  const limit = limits[unit];
  return new SortroomError("limit", {
    code: `agent-out-of-${unit}`,
    message: `The agent stopped at its limit of ${unit === "dollars" ? `$${limit}` : `${limit} ${unit}`}.`,
    remedy: "Write the reply yourself, or raise the limit on the step.",
    values: { limit },
  });
}
