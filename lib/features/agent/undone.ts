import { isDeepStrictEqual } from "node:util";
import type { Problem } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { eventOn, ofType } from "./journal.ts";
import type { AgentEvent } from "./schema.ts";

/** Each call on which a person has decided, with the arguments as approved. It has no `action` until it has a result. */
export function decidedCalls(events: AgentEvent[]) {
  return ofType(events, "decision").flatMap(({ call, approved, input: edited, note }) => {
    const request = eventOn(events, "request", call);
    if (!request?.tool) return [];
    const { action, text: said } = eventOn(events, "result", call) ?? {};
    const started = eventOn(events, "started", call);
    return { call, name: request.name, input: edited ?? request.input, edited, note, approved, started, action, said };
  });
}

export type Decided = ReturnType<typeof decidedCalls>[number];

/** Only the same call makes up for one that failed: another order's refund does not. */
export function undoneAmong(calls: Decided[]): Decided[] {
  const done = calls.filter(({ action }) => action === "done");
  return calls.filter(
    ({ name, input }) => !done.some((one) => one.name === name && isDeepStrictEqual(one.input, input)),
  );
}

export function callInWords({ name, input }: Pick<Decided, "name" | "input">): string {
  const parts = Object.entries(input).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return parts.length > 0 ? `${name} (${clip(oneLine(parts.join(", ")), 200)})` : name;
}

export function outcomeUnclear(tool: string): Problem {
  return {
    code: "tool-outcome-unclear",
    message: `Perhaps not done: ${tool}. The approved call was sent, but no answer came back.`,
    remedy: "Check in that system, then write the reply yourself. Sortroom will not repeat the call.",
    values: { tool },
  };
}

export function notMade(tool: string, said: string | undefined): Problem {
  const remedy = "Do it in that system yourself, tell the customer what is true, and then close the conversation.";
  if (said === undefined) {
    const message = `Not done: ${tool}. The run ended before the approved call was made.`;
    return { code: "tool-call-dropped", message, remedy, values: { tool } };
  }
  const details = clip(oneLine(said), 300);
  const message = `Not done: ${tool}. The call was approved, but failed.`;
  return { code: "tool-call-failed", message, remedy: `${remedy} The cause: ${details}`, values: { tool, details } };
}
